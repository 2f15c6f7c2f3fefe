(method_declaration returns: (_) @type name: (_) @name body: (_)? @body) @function
(local_function_statement type: (_) @type name: (_) @name body: (_)? @body) @function
((constructor_declaration body: (_) @body) @function (#set! name "constructor"))
(class_declaration name: (_) @name body: (_)? @body) @class
(struct_declaration name: (_) @name body: (_)? @body) @class
(record_declaration name: (_) @name body: (_)? @body) @class
(interface_declaration name: (_) @name body: (_)? @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(namespace_declaration name: (_) @name @scope)
(file_scoped_namespace_declaration name: (_) @name @scope)
(lambda_expression) @scope
(base_list [[(identifier) (qualified_name) (generic_name)] @base (primary_constructor_base_type type: (_) @base)])
(method_declaration (attribute_list (attribute) @decorator))

(_ name: (_) (parameter_list (parameter type: (_) @type name: (_) @name) @required))
(parameter type: (_) @type name: (_) @name "=") @optional
(parameter_list name: (_) @name @rest)

(invocation_expression
  function: [
    (identifier) @name
    (generic_name (identifier) @name)
    (member_access_expression name: [(identifier) @name (generic_name (identifier) @name)])]
  arguments: (_) @arguments) @call
(conditional_access_expression
  (invocation_expression function: (member_binding_expression name: (identifier) @name) arguments: (_) @arguments)) @call
(object_creation_expression
  type: [(identifier) @name (generic_name (identifier) @name) (qualified_name name: (identifier) @name)]
  arguments: (_)? @arguments) @call
(argument_list (argument name: (_) @keyword)) @arguments

(variable_declaration type: (_) @type (variable_declarator name: (identifier) @name (expression)? @value) @bind)
(property_declaration type: (_) @type name: (_) @name) @bind
(foreach_statement type: (_) @type left: (identifier) @name) @bind
(declaration_pattern type: (_) @type name: (_) @name) @bind
(declaration_expression type: (_) @type name: (_) @name) @bind
(catch_declaration type: (_) @type name: (_) @name) @bind
(lambda_expression parameters: (parameter_list (parameter type: (_)? @type name: (_) @name) @bind))
(implicit_parameter) @name @bind

(using_directive !name [(identifier) (qualified_name)] @module) @import @all
(using_directive name: (_) @alias (qualified_name qualifier: (_) @module name: (identifier) @member)) @import
