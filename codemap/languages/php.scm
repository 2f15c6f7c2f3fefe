(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @function
(method_declaration name: (_) @name return_type: (_)? @type body: (_)? @body) @function
(class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(trait_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(namespace_definition name: (_) @name @scope)
(_ !name parameters: (formal_parameters)) @scope
(class_declaration (base_clause (_) @base))
(interface_declaration (base_clause (_) @base))
(class_declaration (class_interface_clause (_) @base))
(enum_declaration (class_interface_clause (_) @base))
(use_declaration [(name) (qualified_name)] @base)
(method_declaration (attribute_list (attribute_group (attribute) @decorator)))
((comment) @decorator . (method_declaration) (#match? @decorator "@test\\b") (#set! decorator "Test"))
(return_statement [(object_creation_expression) (variable_name) (member_access_expression)] @returned)

(_ name: (_) parameters: (formal_parameters [
  (simple_parameter type: (_)? @type name: (_) @name !default_value) @required
  (property_promotion_parameter type: (_)? @type name: (_) @name !default_value) @required]))
(_ name: (_) parameters: (formal_parameters (_ type: (_)? @type name: (_) @name default_value: (_)) @optional))
(_ name: (_) parameters: (formal_parameters (variadic_parameter name: (_) @name) @rest))

(function_call_expression function: [(name) @name (qualified_name (name) @name)] arguments: (_) @arguments) @call
(member_call_expression name: (name) @name arguments: (_) @arguments) @call
(nullsafe_member_call_expression name: (name) @name arguments: (_) @arguments) @call
(scoped_call_expression name: (name) @name arguments: (_) @arguments) @call
(object_creation_expression [(name) @name (qualified_name (name) @name)] (arguments)? @arguments) @call
(arguments (argument name: (_) @keyword)) @arguments
(arguments [(argument (variadic_unpacking)) (variadic_placeholder)] @spread) @arguments

(assignment_expression left: [(variable_name) (member_access_expression)] @name right: (_) @value) @bind
(property_declaration type: (_) @type (property_element name: (_) @name)) @bind @field
(property_promotion_parameter type: (_) @type name: (_) @name) @bind @field
(_ !name parameters: (formal_parameters (simple_parameter type: (_)? @type name: (_) @name) @bind))
(foreach_statement (_) [(variable_name) @name @bind (pair (variable_name) @name @bind)])
(list_literal (variable_name) @name @bind)
(catch_clause name: (_) @name @bind)

(namespace_use_declaration (namespace_use_clause (qualified_name prefix: (namespace_name) @module (name) @member) alias: (_)? @alias)) @import
(namespace_use_declaration (namespace_name) @module body: (namespace_use_group (namespace_use_clause . (name) @member alias: (_)? @alias))) @import
((namespace_use_declaration (namespace_use_clause . (name) @member alias: (_)? @alias)) @import (#set! module "global"))
