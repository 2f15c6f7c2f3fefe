(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(type_alias_declaration name: (_) @name value: (object_type) @body) @class
(function_signature name: (_) @name) @function
(abstract_method_signature name: (_) @name) @function
(interface_body (method_signature name: (_) @name) @function)
(type_alias_declaration value: (object_type (method_signature name: (_) @name) @function))
(public_field_definition name: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @function)
[(function_type) (constructor_type) (call_signature) (construct_signature) (method_signature)] @scope
(extends_clause value: [(identifier) (member_expression)] @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(_ return_type: (type_annotation (_) @result))

(required_parameter pattern: [(identifier) (object_pattern) (array_pattern)] @name type: (_)? @type !value) @required
(required_parameter pattern: (_) @name type: (_)? @type value: (_)) @optional
(optional_parameter pattern: (_) @name type: (_)? @type) @optional
(required_parameter pattern: (rest_pattern (_) @name)) @rest

(variable_declarator name: (identifier) @name type: (_) @type value: (_)? @value) @bind
(variable_declarator name: (identifier) @name !type value: (as_expression (_) (_) @type)) @bind
(variable_declarator name: (identifier) @name !type value: (_)? @value) @bind
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @bind
(property_signature name: (_) @name type: (_) @type) @bind
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_) @type) @bind @field
(type_parameter name: (_) @name) @bind
(type_alias_declaration name: (_) @name value: [(type_identifier) @value (generic_type name: (_) @value)]) @bind
(type_alias_declaration name: (_) @name value: [(union_type) (intersection_type) (conditional_type) (lookup_type)]) @bind

(import_statement (import_require_clause (identifier) @alias source: (_) @module)) @import
