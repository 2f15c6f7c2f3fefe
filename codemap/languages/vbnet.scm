((method_declaration name: (_) @name return_type: (type (generic_type (namespace_name) @_task (type_argument_list . (_) @type))) . (statement)? @body)
  @function (#any-of? @_task "Task" "ValueTask"))
(method_declaration name: (_) @name return_type: (_)? @type . (statement)? @body) @function
((constructor_declaration (parameter_list) . (statement)? @body) @function (#set! name "New"))
(class_block name: (_) @name . (_)? @body) @class
(structure_block name: (_) @name . (_)? @body) @class
(interface_block name: (_) @name . (_)? @body) @class
(namespace_block name: (_) @name @scope)
; What a module holds is seen without its name.
(module_block name: (_) @name @scope)
(lambda_expression) @scope
(inherits_clause (type) @base)
(class_block (implements_clause (type) @base))
(structure_block (implements_clause (type) @base))
(method_declaration (attribute_block (attribute) @decorator))
(handles_clause) @decorator

(parameter name: (_) @name (as_clause type: (_) @type)? !default_value) @required
(parameter name: (_) @name (as_clause type: (_) @type)? default_value: (_)) @optional
((parameter name: (_) @name) @rest (#match? @rest "(?i)\\bParamArray\\b"))

(invocation target: [(identifier) @name (member_access member: (_) @name)] arguments: (_)? @arguments) @call
(invocation target: (with_member_access member: (_) @name) @receiver arguments: (_)? @arguments) @call
(call_statement (expression [(identifier) @name (member_access member: (_) @name)] @call))
(new_expression type: (type [
  (namespace_name (identifier) @name .) @call
  (generic_type (namespace_name (identifier) @name .) @call)
  (array_type (namespace_name (identifier) @name .) @call)]) (argument_list)? @arguments)
((as_clause type: (type [
  (namespace_name (identifier) @name .) @call
  (generic_type (namespace_name (identifier) @name .) @call)
  (array_type (namespace_name (identifier) @name .) @call)]) (argument_list)? @arguments) @_clause
  (#match? @_clause "(?i)^As\\s+New\\s"))
((unary_expression operand: (expression [(identifier) @name (member_access member: (_) @name)] @use)) @_address
  (#match? @_address "(?i)^AddressOf"))
(argument_list (argument name: (_) @keyword)) @arguments

(dim_statement name: (_) @name @bind . (as_clause type: (_) @type))
(dim_statement name: (_) @name @bind . "=" . (expression [
  (new_expression type: (_) @type) (await_expression operand: (_) @value) (invocation) @value (member_access) @value (identifier) @value]))
(dim_statement name: (_) @name @bind)
(variable_declarator name: (_) @name (as_clause type: (_) @type)?) @bind
(property_declaration name: (_) @name (as_clause type: (_) @type)) @bind
(for_each_statement variable: (_) @name . (as_clause type: (_) @type)?) @bind
(using_statement resource: (identifier) @name . (as_clause type: (_) @type)?) @bind
(lambda_parameter name: (_) @name (as_clause type: (_) @type)?) @bind

(imports_statement !alias namespace: (_) @module) @import @all
(imports_statement alias: (_) @alias namespace: (namespace_name (identifier) @member .) @module @whole) @import
