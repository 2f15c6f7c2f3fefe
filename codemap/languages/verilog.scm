; A testbench is a module that is named as one.
(module_declaration
  [(module_ansi_header name: (_) @name) (module_nonansi_header name: (_) @name)] . (_)? @body
  (#match? @name "(?i)(^|_)(tb|test|testbench)(_|$)")) @test

[
  (module_declaration [(module_ansi_header name: (_) @name) (module_nonansi_header name: (_) @name)] . (_)? @body)
  (interface_declaration [(interface_ansi_header name: (_) @name) (interface_nonansi_header name: (_) @name)] . (_)? @body)
  (program_declaration [(program_ansi_header name: (_) @name) (program_nonansi_header name: (_) @name)] . (_)? @body)
  (package_declaration name: (_) @name . ";" @body)
  (class_declaration name: (_) @name ";" @body)
  (interface_class_declaration name: (_) @name ";" @body)] @class
(function_declaration (function_body_declaration (data_type_or_void)? @type (class_scope (class_type) @owner)? name: (_) @name ";" @body)) @function
(task_declaration (task_body_declaration (class_scope (class_type) @owner)? name: (_) @name ";" @body)) @function
((class_constructor_declaration (class_scope (class_type) @owner)? "new" @name ";" @body) @function)
(class_method "pure" [(function_prototype name: (_) @name) (task_prototype name: (_) @name)] @function)
(text_macro_definition (text_macro_name . (simple_identifier) @name) (macro_text)? @body) @function
[(function_prototype) (task_prototype)] @scope
(class_declaration (class_type) @base)

; A port may be left unconnected.
(ansi_port_declaration port_name: (_) @name) @optional
(list_of_ports (port (simple_identifier) @name) @optional)
(_ name: (_) (tf_port_list (tf_port_item (data_type_or_implicit)? @type name: (_) @name) @required))
(tf_port_item (data_type_or_implicit)? @type name: (_) @name (expression)) @optional
(formal_argument . (simple_identifier) @name) @optional

[
  (module_instantiation instance_type: (_) @name)
  (interface_instantiation instance_type: (_) @name)
  (udp_instantiation instance_type: (_) @name)
  (interface_port_header interface_name: (_) @name)] @call
(text_macro_usage (simple_identifier) @name @call)
(bind_directive (bind_target_scope) @name @call)
(tf_call (hierarchical_identifier (simple_identifier) @name .)) @call
(method_call . (_) @receiver (method_call_body name: (_) @name)) @call
(data_declaration (data_type_or_implicit (data_type . (simple_identifier) @name @call)) (_ (variable_decl_assignment (class_new))))

(data_declaration (data_type_or_implicit) @type (list_of_variable_decl_assignments (variable_decl_assignment name: (_) @name) @bind))
(module_instantiation instance_type: (_) @type (hierarchical_instance (name_of_instance instance_name: (_) @name)) @bind)

(package_import_item . (simple_identifier) @module ["*" @all (simple_identifier) @member]) @import
(include_compiler_directive (quoted_string) @module) @import @all
