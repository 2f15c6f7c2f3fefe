; A prototype is no definition, so that a call leads to the body.
(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (pointer_declarator declarator: [
      (function_declarator declarator: (identifier) @name)
      (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))])]
  body: (_) @body) @function
(preproc_function_def name: (_) @name value: (_)? @body) @function
(struct_specifier name: (type_identifier) @name body: (_) @body) @class
(union_specifier name: (type_identifier) @name body: (_) @body) @class
(type_definition type: (struct_specifier !name body: (_) @body) declarator: (type_identifier) @name) @class
(function_definition (storage_class_specifier) @decorator)

(parameter_declaration
  type: (_) @type
  declarator: [
    (identifier) @name
    (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)])
    (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (identifier) @name)))]) @required
(parameter_list (parameter_declaration !declarator) @required (#not-eq? @required "void"))
(preproc_params (identifier) @name @required)
(preproc_params "..." @rest)

(call_expression function: [(identifier) @name (field_expression field: (field_identifier) @name)] arguments: (_) @arguments) @call

(declaration
  type: (_) @type
  declarator: [
    (identifier) @name
    (pointer_declarator declarator: (identifier) @name)
    (init_declarator declarator: [(identifier) @name (pointer_declarator declarator: (identifier) @name)] value: (_) @value)]) @bind
(field_declaration type: (_) @type declarator: [(field_identifier) @name (pointer_declarator declarator: (field_identifier) @name)]) @bind

((preproc_include path: (string_literal) @module) @import @all)
((preproc_include path: (system_lib_string) @module) @import @all (#match? @module "/"))
