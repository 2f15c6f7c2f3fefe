(class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(record_declaration name: (_) @name body: (_) @body) @class
(annotation_type_declaration name: (_) @name body: (_) @body) @class
(object_creation_expression type: (_) @base (class_body "{" @body) @class (#set! name "<anonymous>"))
(enum_constant body: (class_body "{" @body) @class (#set! name "<anonymous>"))
(method_declaration type: (_) @type name: (_) @name body: (_)? @body) @function
(constructor_declaration body: (_) @body (#set! name "constructor")) @function
(lambda_expression) @scope
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
[(marker_annotation) (annotation)] @decorator

(formal_parameter type: (_) @type name: (_) @name) @required
(spread_parameter (variable_declarator name: (_) @name)) @rest
(lambda_expression parameters: [(identifier) @name @required (inferred_parameters (identifier) @name @required)])

(method_invocation name: (_) @name arguments: (_) @arguments) @call
(object_creation_expression
  type: [
    (type_identifier) @name
    (scoped_type_identifier (type_identifier) @name .)
    (generic_type [(type_identifier) @name (scoped_type_identifier (type_identifier) @name .)])
  ]
  arguments: (_) @arguments) @call
(explicit_constructor_invocation constructor: (_) @name arguments: (_) @arguments) @call
(method_reference "::" (identifier) @name) @use

(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value) @bind)
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name) @bind)
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name) @bind)
(enhanced_for_statement type: (_) @type name: (_) @name) @bind
(resource type: (_) @type name: (_) @name value: (_) @value) @bind
(catch_formal_parameter (catch_type) @type name: (_) @name) @bind
(instanceof_expression right: (_) @type name: (_) @name) @bind
(enum_declaration name: (_) @type body: (enum_body (enum_constant name: (_) @name) @bind))
(type_parameter (type_identifier) @name) @bind

(import_declaration (scoped_identifier scope: (_) @module name: (_) @member) .) @import
(import_declaration [(identifier) (scoped_identifier)] @module (asterisk) @all) @import
