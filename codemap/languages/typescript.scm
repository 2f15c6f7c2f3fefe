(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(type_alias_declaration name: (_) @name value: (object_type) @body) @class
(function_signature name: (_) @name) @function
(abstract_method_signature name: (_) @name) @function
(interface_body (method_signature name: (_) @name) @function)
(class_body (method_signature name: (_) @name) @function)
(type_alias_declaration value: (object_type (method_signature name: (_) @name) @function))
(public_field_definition name: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @function)
(variable_declarator
  name: (identifier) @name
  value: (as_expression (parenthesized_expression [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @function)))
(variable_declarator
  name: (identifier) @owner
  value: [
    (as_expression (object [(method_definition name: (_) @name body: (_) @body) @function (pair key: (_) @name value: (arrow_function body: (_) @body) @function)]))
    (satisfies_expression (object [(method_definition name: (_) @name body: (_) @body) @function (pair key: (_) @name value: (arrow_function body: (_) @body) @function)]))
  ])
(internal_module name: (identifier) @name body: (_) @body) @namespace
(internal_module name: (nested_identifier . (identifier) @owner . (_) @name) body: (_) @body) @namespace
(internal_module name: (nested_identifier . (identifier) @name) @bind (#set! top "yes"))
(module name: (identifier) @name body: (_) @body) @namespace
((call_signature) @scope (#set! name "()"))
[(function_type) (constructor_type) (construct_signature) (method_signature)] @scope
(extends_clause value: [(identifier) (member_expression)]) @base
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(_ return_type: [(type_annotation (_) @result) (type_predicate_annotation (_) @result)])

(required_parameter pattern: [(identifier) (object_pattern) (array_pattern)] @name type: (_)? @type !value) @required
(required_parameter pattern: (_) @name type: (_)? @type value: (_)) @optional
(optional_parameter pattern: (_) @name type: (_)? @type) @optional
(required_parameter pattern: (rest_pattern (_) @name)) @rest

(variable_declarator name: (identifier) @name type: (_) @type value: (_)? @value) @bind
(variable_declarator name: (identifier) @name !type value: (_)? @value) @bind
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @bind
(property_signature name: (_) @name type: (_) @type) @bind
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_) @type) @bind @field
(required_parameter pattern: [(this) @name (rest_pattern (_) @name)] type: (_) @type) @bind
(required_parameter pattern: (object_pattern (shorthand_property_identifier_pattern) @name @member @bind) type: (_) @type (#set! then "@"))
(required_parameter pattern: (object_pattern (shorthand_property_identifier_pattern) @name @member @bind) !type (#set! value "[type]") (#set! then "[parameter #].@")) @argument
(type_parameter name: (_) @name constraint: (constraint (_) @type)?) @bind @generic
(type_alias_declaration name: (_) @name value: (_) @type) @bind @other_name
(variable_declarator type: (_) @type value: [(arrow_function) (function_expression)] @bind (#set! name "[type]"))
(variable_declarator
  type: (_) @type
  value: (object [(pair key: (property_identifier) @member value: [(arrow_function) (function_expression)] @bind) (method_definition name: (_) @member) @bind])
  (#set! name "[type]") (#set! then "@"))
(public_field_definition type: (_) @type value: [(arrow_function) (function_expression)] @bind (#set! name "[type]"))
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @block
(if_statement
  condition: (parenthesized_expression (binary_expression left: (identifier) @name operator: "instanceof" right: (_) @type))
  consequence: (_) @within @bind
  (#set! owner "[narrowed]"))
(if_statement
  condition: (parenthesized_expression (call_expression arguments: (arguments . (identifier) @name .)) @value)
  consequence: (_) @within @bind
  (#set! owner "[narrowed]") (#set! then "[guarded]"))
(binary_expression left: (identifier) @name operator: "instanceof" right: (_) @type (#set! owner "[narrowed]")) @bind

(as_expression (_) (_) @type) @expression
(as_expression . (_) @value "const") @expression
(satisfies_expression . (_) @value) @expression
(new_expression constructor: (_) @type type_arguments: (_) @type) @expression

; The grammar reads `await f<T>()` as `(await f)<T>()`.
(call_expression function: (await_expression [(identifier) @name (member_expression property: (_) @name)]) arguments: (_) @arguments) @call
(call_expression function: (non_null_expression [(identifier) @name (member_expression property: (_) @name)]) arguments: (_) @arguments) @call

(import_statement (import_require_clause (identifier) @alias source: (_) @module)) @import
