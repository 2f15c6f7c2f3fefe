; The head of a definition is written as a call, which `::` and `where` may wrap.
([
  (function_definition (signature [
    (call_expression . [(identifier) (parametrized_type_expression)] @owner (argument_list) @parameters)
    (_ . (call_expression . [(identifier) (parametrized_type_expression)] @owner (argument_list) @parameters))]) . (_)? @body)
  (assignment . [
    (call_expression . [(identifier) (parametrized_type_expression)] @owner (argument_list) @parameters)
    (where_expression . (call_expression . [(identifier) (parametrized_type_expression)] @owner (argument_list) @parameters))] (_) @body .)]
  @function (#match? @owner "^[A-Z]") (#set! name "constructor"))
(function_definition (signature [
  (call_expression
    . [(identifier) @name (field_expression (identifier) @name .)]
    (argument_list . [(typed_expression (_) @owner .) (unary_typed_expression (_) @owner)]?) @parameters)
  (_ . (call_expression
    . [(identifier) @name (field_expression (identifier) @name .)]
    (argument_list . [(typed_expression (_) @owner .) (unary_typed_expression (_) @owner)]?) @parameters))
  (_ . (_ . (call_expression
    . [(identifier) @name (field_expression (identifier) @name .)]
    (argument_list . [(typed_expression (_) @owner .) (unary_typed_expression (_) @owner)]?) @parameters)))]) . (_)? @body) @function
(assignment . [
  (call_expression
    . [(identifier) @name (field_expression (identifier) @name .)]
    (argument_list . [(typed_expression (_) @owner .) (unary_typed_expression (_) @owner)]?) @parameters)
  (typed_expression . (call_expression
    . [(identifier) @name (field_expression (identifier) @name .)]
    (argument_list . [(typed_expression (_) @owner .) (unary_typed_expression (_) @owner)]?) @parameters))
  (where_expression . (call_expression
    . [(identifier) @name (field_expression (identifier) @name .)]
    (argument_list . [(typed_expression (_) @owner .) (unary_typed_expression (_) @owner)]?) @parameters))
  (where_expression . (typed_expression . (call_expression
    . [(identifier) @name (field_expression (identifier) @name .)]
    (argument_list . [(typed_expression (_) @owner .) (unary_typed_expression (_) @owner)]?) @parameters)))]
  (_) @body .) @function
(macro_definition (signature (call_expression . (identifier) @name (argument_list) @parameters)) . (_)? @body) @function
[
  (struct_definition (type_head [
    (identifier) @name
    (parametrized_type_expression . (identifier) @name)
    (binary_expression . [(identifier) @name (parametrized_type_expression . (identifier) @name)] (_) @base .)]) . (_)? @body)
  (abstract_definition (type_head [
    (identifier) @name
    (parametrized_type_expression . (identifier) @name)
    (binary_expression . [(identifier) @name (parametrized_type_expression . (identifier) @name)] (_) @base .)]))] @class
(module_definition name: (_) @name @scope)
(macrocall_expression (macro_identifier (identifier) @_macro) (macro_argument_list . (string_literal) @name (_) @body .)
  (#any-of? @_macro "testset" "testitem")) @test
[(function_definition) (arrow_function_expression) (do_clause)] @scope

(argument_list [(identifier) @name (typed_expression . (identifier) @name (_) @type) (unary_typed_expression) (tuple_expression)] @required) @arguments
(argument_list (named_argument . [(identifier) @name (typed_expression . (identifier) @name (_) @type)]) @optional) @arguments
(argument_list (splat_expression . [(identifier) @name (typed_expression . (identifier) @name)]) @rest) @arguments
(argument_list ";" (splat_expression . (identifier) @name) @rest_keywords) @arguments
(argument_list ";" @keywords_only) @arguments

(call_expression
  . [(identifier) @name (field_expression (identifier) @name .)] (argument_list . (_) @receiver) @arguments
  (#not-match? @name "^[A-Z]")) @call
(call_expression
  . [(identifier) @name (field_expression (identifier) @name .)] (argument_list "(" . ")") @arguments
  (#not-match? @name "^[A-Z]")) @call
(call_expression
  . [(identifier) @name (field_expression (identifier) @name .) (parametrized_type_expression . (identifier) @name)] (argument_list) @arguments
  (#match? @name "^[A-Z]")) @call
(broadcast_call_expression . [(identifier) @name (field_expression (identifier) @name .)]) @call
(binary_expression . (_) @receiver . (operator) @_pipe . (identifier) @name (#eq? @_pipe "|>")) @call
(macro_identifier (identifier) @name @call)
(argument_list (named_argument . (identifier) @keyword)) @arguments
(argument_list [(splat_expression) ";"] @spread) @arguments
(call_expression (argument_list) @arguments (do_clause) @spread)

(assignment . (identifier) @name (_) @value .) @bind
(assignment . (typed_expression . (identifier) @name (_) @type)) @bind
(assignment . (open_tuple (identifier) @name @bind))
(struct_definition (typed_expression . (identifier) @name (_) @type) @bind)
(for_binding . [(identifier) @name @bind (tuple_expression (identifier) @name @bind)])
(arrow_function_expression . [(identifier) @name @bind (argument_list (identifier) @name @bind)])
(do_clause (argument_list (identifier) @name @bind))

(call_expression . (identifier) @_include (argument_list . (string_literal) @module .) (#eq? @_include "include")) @import @all
(using_statement [(identifier) @module (import_path (identifier) @module)]) @import @all
