; Read before c.scm. A method goes by the first part of its selector; the other parts are its keywords.
(method_definition . (method_type (type_name [(type_identifier) (generic_specifier) (typedefed_specifier)]? @type))
  . (identifier) @name (compound_statement) @body) @function
(protocol_declaration (method_declaration . (method_type (type_name [(type_identifier) (generic_specifier) (typedefed_specifier)]? @type))
  . (identifier) @name) @function)
(qualified_protocol_interface_declaration (method_declaration . (method_type (type_name [(type_identifier) (generic_specifier) (typedefed_specifier)]? @type))
  . (identifier) @name) @function)
(class_interface . (identifier) @name superclass: (_) @base . (_)? @body) @class
(protocol_declaration . (identifier) @name . (_)? @body) @class
(class_interface . (identifier) @name @owner !superclass) @scope
(class_implementation . (identifier) @name @owner) @scope
(block_literal) @scope
; What is only declared keeps its parameters to itself.
(class_interface (method_declaration) @scope)
(property_declaration (struct_declaration (struct_declarator (function_declarator) @scope)))
(method_type (type_name [(abstract_function_declarator) (abstract_pointer_declarator (abstract_function_declarator))] @scope))
(class_interface (parameterized_arguments (type_name) @base))
(protocol_declaration (protocol_reference_list (identifier) @base))

(_ (method_type) . (identifier) . (method_parameter (identifier) @name) @required)
(_ (method_parameter) . (identifier) @name @required . (method_parameter))
(method_definition "..." @rest)
(method_parameter (method_type (type_name [(type_identifier) (generic_specifier) (typedefed_specifier)] @type)) (identifier) @name) @bind
(method_parameter (identifier) @name) @bind

(message_expression receiver: (_) @receiver . (identifier) @name) @call @arguments
(message_expression receiver: (_) @aside)
(message_expression method: (_) @aside)
(message_expression ":" method: (_) @keyword) @arguments
(message_expression "," @spread) @arguments

(struct_declaration [(type_identifier) (generic_specifier) (typedefed_specifier)] @type
  (struct_declarator [(identifier) @name (pointer_declarator declarator: (identifier) @name)])) @bind
(for_statement type: (_) @type . (pointer_declarator declarator: (identifier) @name)) @bind
