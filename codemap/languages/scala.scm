((function_definition name: (_) @_name body: (_) @body) @function (#eq? @_name "this") (#set! name "constructor"))
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @function
(function_declaration name: (_) @name return_type: (_)? @type) @function
; A companion object adds to its class.
(_ [(class_definition name: (_) @_class) (trait_definition name: (_) @_class) (enum_definition name: (_) @_class)]
  (object_definition name: (_) @name @owner body: (_)? @body) @scope (#eq? @_class @name))
(_ (object_definition name: (_) @name @owner body: (_)? @body) @scope
  [(class_definition name: (_) @_class) (trait_definition name: (_) @_class) (enum_definition name: (_) @_class)] (#eq? @_class @name))
(class_definition name: (_) @name body: (_)? @body) @class
(trait_definition name: (_) @name body: (_)? @body) @class
(object_definition name: (_) @name body: (_)? @body) @class
(enum_definition name: (_) @name body: (_) @body) @class
(given_definition name: (_) @name return_type: (_) @base body: (with_template_body) @body) @class
((instance_expression . (_) @base (template_body) @body) @class (#set! name "<anonymous>"))
(package_clause name: (_) @name @scope)
(package_object name: (_) @name @scope)
(call_expression
  function: (call_expression function: (identifier) @_test arguments: (arguments . (string) @name))
  arguments: (_) @body
  (#any-of? @_test "test" "it" "property" "scenario" "Scenario")) @test
(infix_expression
  left: [(string) @name (infix_expression right: (string) @name) (call_expression function: (identifier) arguments: (arguments . (string) @name .))]
  operator: (_) @_operator
  right: (block) @body
  (#any-of? @_operator "in" "-" ">>")) @test
(extension_definition parameters: (parameters . (parameter type: (_) @owner))) @scope
[(lambda_expression) (case_clause) (for_expression)] @scope
(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @base)
(function_definition (annotation) @decorator)
(function_definition !return_type body: [(call_expression) (instance_expression arguments: (_))] @returned)

; Only the first list of parameters is counted, as only the first list of arguments is.
(_ name: (_) (parameters) (parameters (parameter name: (_) @name type: (_) @type) @bind))
(_ name: (_) . (parameters (parameter name: (_) @name type: (_) @type !default_value) @required))
(_ name: (_) . (type_parameters) . (parameters (parameter name: (_) @name type: (_) @type !default_value) @required))
(_ name: (_) . (parameters (parameter name: (_) @name type: (_) @type default_value: (_)) @optional))
(_ name: (_) . (type_parameters) . (parameters (parameter name: (_) @name type: (_) @type default_value: (_)) @optional))
(parameter name: (_) @name type: (repeated_parameter_type)) @rest

(call_expression
  function: [
    (identifier) @name
    (field_expression field: (_) @name)
    (generic_function function: [(identifier) @name (field_expression field: (_) @name)])]
  arguments: [(arguments) @arguments (block) (case_block) (colon_argument)]) @call
(instance_expression
  . [(type_identifier) @name (stable_type_identifier (type_identifier) @name) (generic_type type: (type_identifier) @name)]
  arguments: (arguments)? @arguments) @call
(infix_expression left: (_) @receiver operator: (identifier) @name) @call
; A method with no parameters is called with no brackets.
([
  (field_expression value: (field_expression field: (_) @name) @call)
  (arguments (field_expression field: (_) @name) @call)
  (block (field_expression field: (_) @name) @call)
  (indented_block (field_expression field: (_) @name) @call)
  (infix_expression (field_expression field: (_) @name) @call)
  (prefix_expression (field_expression field: (_) @name) @call)
  (parenthesized_expression (field_expression field: (_) @name) @call)
  (tuple_expression (field_expression field: (_) @name) @call)
  (if_expression (field_expression field: (_) @name) @call)
  (match_expression (field_expression field: (_) @name) @call)
  (lambda_expression (field_expression field: (_) @name) @call)
  (case_clause (field_expression field: (_) @name) @call)
  (guard (field_expression field: (_) @name) @call)
  (enumerator (field_expression field: (_) @name) @call)
  (assignment_expression right: (field_expression field: (_) @name) @call)
  (val_definition (field_expression field: (_) @name) @call)
  (var_definition (field_expression field: (_) @name) @call)
  (function_definition (field_expression field: (_) @name) @call)])
(arguments (assignment_expression left: (identifier) @keyword)) @arguments
(arguments (vararg) @spread) @arguments

(val_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @bind
(var_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @bind
(val_declaration name: (_) @name type: (_) @type) @bind
(var_declaration name: (_) @name type: (_) @type) @bind
(class_parameter name: (_) @name type: (_) @type) @bind
(extension_definition (parameters (parameter name: (_) @name type: (_) @type) @bind))
(binding name: (_) @name type: (_)? @type) @bind
(typed_pattern pattern: (identifier) @name type: (_) @type) @bind
(lambda_expression parameters: (identifier) @name @bind)
(type_parameters name: (_) @name @bind)
([
  (enumerator . (identifier) @name @bind)
  (case_clause pattern: (identifier) @name @bind)
  (case_class_pattern pattern: (identifier) @name @bind)
  (tuple_pattern (identifier) @name @bind)]
  (#match? @name "^[a-z]"))

(import_declaration . (identifier) @module (identifier) @module @member @whole .) @import
(import_declaration . (identifier) @module ("." . (identifier) @module)* . "." . [
  (namespace_wildcard) @all
  (as_renamed_identifier name: (_) @member alias: (_) @alias)
  (namespace_selectors [
    (identifier) @member
    (namespace_wildcard) @all
    (arrow_renamed_identifier name: (_) @member alias: (_) @alias)
    (as_renamed_identifier name: (_) @member alias: (_) @alias)])]) @import
