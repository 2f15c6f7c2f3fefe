(function_declaration name: (_) @name body: (_)? @body) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name body: (_)? @body) @function
(method_elem name: (_) @name) @function
(type_spec name: (_) @name type: [(struct_type (_) @body) (interface_type "{" @body)]) @class
(type_spec name: (_) @name) @class
[(func_literal) (function_type)] @scope
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base))))
(type_spec type: (interface_type (type_elem . (_) @base .)))
(type_spec type: [(slice_type) (array_type) (map_type)] @base)
(_ result: (_simple_type) @result)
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
(short_var_declaration left: (expression_list . (identifier) @name) right: (expression_list . (_) @value)) @bind
(short_var_declaration left: (expression_list . (_) . (identifier) @name) right: (expression_list . (_) . (_) @value)) @bind
(short_var_declaration left: (expression_list . (_) . (identifier) @name) right: (expression_list . (call_expression) @value .) (#set! position "1")) @bind
(short_var_declaration left: (expression_list . (_) . (_) . (identifier) @name) right: (expression_list . (call_expression) @value .) (#set! position "2")) @bind
(short_var_declaration left: (expression_list (_) (identifier) @name @bind))
(range_clause left: (expression_list . (identifier) @name @bind) right: (_) @value (#set! then "[key]"))
(range_clause left: (expression_list (_) (identifier) @name @bind) right: (_) @value (#set! then "[]"))
(variadic_parameter_declaration name: (_) @name type: (_) @type (#set! then "[list]")) @bind
(receive_statement left: (expression_list . (identifier) @name @bind) right: (_) @value)
(receive_statement left: (expression_list (identifier) @name @bind))
(type_switch_statement alias: (expression_list (identifier) @name @bind))
(type_switch_statement alias: (expression_list (identifier) @name) (type_case . type: (_) @type . ":") @bind)
(type_parameter_declaration name: (_) @name type: (_) @type) @bind @generic
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type (type_arguments (type_elem (type_identifier) @name @bind @generic)))
  (pointer_type (generic_type (type_arguments (type_elem (type_identifier) @name @bind @generic))))])))
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (expression_case) (type_case) (default_case) (communication_case)] @block
(type_alias name: (_) @name type: (_) @value) @bind

(type_assertion_expression type: (_) @type) @expression
(composite_literal type: (_) @type) @expression
(type_conversion_expression type: (_) @type) @expression
(unary_expression operator: "<-" operand: (_) @value (#set! then "[]")) @expression

(import_spec !name path: (_) @module) @import
(import_spec name: [(package_identifier) @alias (dot) @all] path: (_) @module) @import
