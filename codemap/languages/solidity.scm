(function_definition name: (_) @name return_type: (_ . (parameter type: (_) @type) .)? body: (_)? @body) @function
(modifier_definition name: (_) @name body: (_)? @body) @function
((constructor_definition body: (_) @body) @function (#set! name "constructor"))
(event_definition name: (_) @name) @function
(error_declaration name: (_) @name) @function
(contract_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(library_declaration name: (_) @name body: (_) @body) @class
(struct_declaration name: (_) @name body: (_) @body) @class
(fallback_receive_definition) @scope
(inheritance_specifier ancestor: (_) @base)

(function_definition (parameter type: (_ (user_defined_type)? @type) name: (_)? @name) @required)
(modifier_definition (parameter type: (_ (user_defined_type)? @type) name: (_)? @name) @required)
(constructor_definition (parameter type: (_ (user_defined_type)? @type) name: (_)? @name) @required)
(event_parameter type: (_ (user_defined_type)? @type) name: (_)? @name) @required
(error_parameter type: (_ (user_defined_type)? @type) name: (_)? @name) @required

(call_expression function: (expression [
  (identifier) @name
  (member_expression property: (_) @name)
  (new_expression name: (_ (user_defined_type (identifier) @name .)))
  (struct_expression type: (expression [
    (member_expression property: (_) @name)
    (new_expression name: (_ (user_defined_type (identifier) @name .)))]))
  (unary_expression argument: (expression (identifier) @name))
  (binary_expression right: (expression (identifier) @name))])) @call @arguments
(emit_statement name: (expression [(identifier) @name (member_expression property: (_) @name)])) @call @arguments
(revert_statement error: (expression [(identifier) @name (member_expression property: (_) @name)]) (revert_arguments) @arguments) @call
(modifier_invocation . (identifier) @name) @call @arguments
(call_expression function: (_) @aside)
(emit_statement name: (_) @aside)
(modifier_invocation (identifier) @aside)
(_ (call_argument "{") @spread) @arguments

; A plain type is left unknown, so that a library's function on it is matched by name.
(variable_declaration type: (_ . (user_defined_type)? @type) name: (_) @name) @bind
(state_variable_declaration type: (_ . (user_defined_type)? @type) name: (_) @name) @bind
(struct_member type: (_ . (user_defined_type)? @type) name: (_) @name) @bind
(return_type_definition (parameter type: (_ . (user_defined_type)? @type) name: (_) @name) @bind)

(import_directive !import_name !alias source: (_) @module) @import @all
(import_directive !import_name alias: (_) @alias source: (_) @module) @import
(import_directive !import_name source: (_) @module alias: (_) @alias) @import
(import_directive import_name: (_) @member . ["," "}"] source: (_) @module) @import
(import_directive import_name: (_) @member . "as" . (identifier) @alias source: (_) @module) @import
