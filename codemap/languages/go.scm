(function_declaration name: (_) @name body: (_)? @body) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name body: (_)? @body) @function
(method_elem name: (_) @name) @function
(type_spec name: (_) @name type: [(struct_type (_) @body) (interface_type "{" @body)]) @class
(type_spec name: (_) @name) @class
[(func_literal) (function_type)] @scope
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base))))
(type_spec type: (interface_type (type_elem . (_) @base .)))
(_ result: [(type_identifier) (pointer_type) (qualified_type) (generic_type)] @result)
(_ result: (parameter_list (parameter_declaration type: (_) @result)))

(_ parameters: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @required))
(_ parameters: (parameter_list (parameter_declaration !name) @required))
(variadic_parameter_declaration name: (_)? @name) @rest

(call_expression function: [(identifier) @name (selector_expression field: (_) @name)] arguments: (_) @arguments) @call
(composite_literal type: [(type_identifier) @name (qualified_type name: (_) @name) (generic_type type: (type_identifier) @name)]) @call
(argument_list (variadic_argument) @spread) @arguments
; A lone call may hand on several results.
(argument_list . (call_expression) @spread .) @arguments

(method_declaration receiver: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @bind))
(_ result: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @bind))
(type_spec type: (struct_type (field_declaration_list (field_declaration name: (_) @name type: (_) @type) @bind)))
(var_spec name: (identifier) @name type: (_) @type) @bind
(var_spec . name: (identifier) @name !type value: (expression_list . (_) @value)) @bind
(short_var_declaration left: (expression_list . (identifier) @name) right: (expression_list . (type_assertion_expression type: (_) @type))) @bind
(short_var_declaration
  left: (expression_list . (identifier) @name)
  right: (expression_list . (call_expression function: (identifier) @_new arguments: (argument_list (_) @type)))
  (#eq? @_new "new")) @bind
(short_var_declaration left: (expression_list . (identifier) @name) right: (expression_list . (_) @value)) @bind
(short_var_declaration left: (expression_list . (_) . (identifier) @name) right: (expression_list . (_) . (_) @value)) @bind
(short_var_declaration left: (expression_list . (_) . (identifier) @name) right: (expression_list . (call_expression) @value .) (#set! position "1")) @bind
(short_var_declaration left: (expression_list . (_) . (_) . (identifier) @name) right: (expression_list . (call_expression) @value .) (#set! position "2")) @bind
(short_var_declaration left: (expression_list (_) (identifier) @name @bind))
(range_clause left: (expression_list (identifier) @name @bind))
(receive_statement left: (expression_list (identifier) @name @bind))
(type_switch_statement alias: (expression_list (identifier) @name @bind))
(type_parameter_declaration name: (_) @name) @bind
(type_alias name: (_) @name type: (_) @value) @bind

(import_spec !name path: (_) @module) @import
(import_spec name: [(package_identifier) @alias (dot) @all] path: (_) @module) @import
