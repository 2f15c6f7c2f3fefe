; Read before c.scm, whose patterns hold here too.
(function_definition
  !type
  declarator: (function_declarator declarator: (identifier) @_macro parameters: (parameter_list (_) . (_) @name .))
  body: (_) @body
  (#match? @_macro "^(TYPED_)?TEST(_[FP])?$")) @test
((expression_statement (call_expression function: (identifier) @_macro arguments: (argument_list . (string_literal) @name)))
  . (comment)* . (compound_statement) @test @body
  (#match? @_macro "^(TEST_CASE|TEMPLATE_TEST_CASE|SCENARIO)$"))

(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator declarator: [
      [(field_identifier) (destructor_name) (operator_name)] @name
      (qualified_identifier scope: (_) @owner name: [(identifier) (destructor_name) (operator_name)] @name)
      (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @name))])
    (_ (function_declarator declarator: [
      [(identifier) (field_identifier) (operator_name)] @name
      (qualified_identifier scope: (_) @owner name: [(identifier) (operator_name)] @name)
      (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @name))]))]
  body: (_)? @body) @function
(field_declaration type: (_) @type declarator: (function_declarator declarator: (_) @name) default_value: (_)) @function
(class_specifier name: [(type_identifier) @name (qualified_identifier name: (type_identifier) @name)] body: (_) @body) @class
(namespace_definition name: (_) @name @scope)
(lambda_expression) @scope
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)

; Defaults are written in the prototype, so any parameter may have one.
(parameter_declaration type: (_) @type declarator: [(identifier) @name (_ (identifier) @name)]) @optional
(optional_parameter_declaration type: (_) @type declarator: [(identifier) @name (_ (identifier) @name)]) @optional
(parameter_list (parameter_declaration !declarator) @optional (#not-eq? @optional "void"))
(variadic_parameter_declaration) @rest

(call_expression
  function: [
    (template_function name: (identifier) @name)
    (field_expression field: (template_method name: (_) @name))
    (qualified_identifier name: [
      (identifier) @name
      (template_function name: (_) @name)
      (qualified_identifier name: [(identifier) @name (qualified_identifier name: (identifier) @name)])])]
  arguments: (_) @arguments) @call
(new_expression type: [(type_identifier) @name (qualified_identifier name: (type_identifier) @name)] arguments: (_)? @arguments) @call
(declaration
  type: [(type_identifier) @name (qualified_identifier name: (type_identifier) @name)]
  declarator: (init_declarator value: (argument_list) @arguments)) @call
(argument_list (parameter_pack_expansion) @spread) @arguments

(declaration type: (_) @type declarator: (init_declarator declarator: (reference_declarator (identifier) @name) value: (_) @value)) @bind
(compound_statement (declaration type: [(type_identifier) (qualified_identifier)] @type declarator: (function_declarator declarator: (identifier) @name)) @bind)
(field_declaration type: (_) @type declarator: (reference_declarator (field_identifier) @name)) @bind
(for_range_loop type: (_) @type declarator: [(identifier) @name (_ (identifier) @name)]) @bind
(structured_binding_declarator (identifier) @name @bind)
