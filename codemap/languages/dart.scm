; The grammar sets a function's body beside its signature, and the steps of `a.b().c` beside each other.
((function_signature . (type_identifier) @type (type_arguments)? @type name: (_) @name) @function . (function_body) @function @body)
((function_signature name: (_) @name) @function . (function_body) @function @body)
((getter_signature name: (_) @name) @function . (function_body) @function @body)
((method_signature (_ . (type_identifier) @type (type_arguments)? @type name: (_) @name)) @function . (function_body) @function @body)
((method_signature [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)]) @function
  . (function_body) @function @body)
((method_signature [
  (constructor_signature . (identifier) @type . (identifier) @name)
  (factory_constructor_signature . (identifier) @type . (identifier) @name)]) @function . (function_body) @function @body)
((method_signature [(constructor_signature) (factory_constructor_signature)]) @function . (function_body) @function @body
  (#set! name "constructor"))
((method_signature) @scope . (function_body) @scope)
(declaration (function_signature . (type_identifier) @type (type_arguments)? @type name: (_) @name)) @function
(declaration (function_signature name: (_) @name)) @function
(declaration [
  (constructor_signature . (identifier) @type . (identifier) @name)
  (constant_constructor_signature (identifier) @type . (identifier) @name)
  (redirecting_factory_constructor_signature (identifier) @type . (identifier) @name . (formal_parameter_list))]) @function
((declaration [(constructor_signature) (constant_constructor_signature) (redirecting_factory_constructor_signature)]) @function
  (#set! name "constructor"))
(class_definition name: (_) @name body: (_) @body) @class
(mixin_declaration (identifier) @name (class_body) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(extension_declaration class: (type_identifier) @name @owner body: (_) @body) @scope
(expression_statement
  . (identifier) @_test . (selector (argument_part (arguments . (argument . (string_literal) @name))))
  (#any-of? @_test "test" "testWidgets" "blocTest")) @test
[(function_expression) (function_type) (type_alias)] @scope
(superclass (type_identifier) @base)
(mixins (type_identifier) @base)
(interfaces (type_identifier) @base)
(mixin_declaration (type_identifier) @base)
((annotation name: (_) @_name) @decorator (#eq? @_name "override"))
(method_signature (getter_signature "get" @decorator))

(formal_parameter_list (formal_parameter [(identifier) @name (constructor_param (identifier) @name) (super_formal_parameter (identifier) @name)]) @required)
(optional_formal_parameters (formal_parameter [(identifier) @name (constructor_param (identifier) @name) (super_formal_parameter (identifier) @name)]) @optional)
(optional_formal_parameters "{" @keywords_only)
(formal_parameter . (type_identifier) @type (type_identifier)? @type (type_arguments)? @type name: (_) @name) @bind

(_ (identifier) @name @call . (selector (argument_part (arguments) @arguments)))
(_ (selector (_ ["." "?."] (identifier) @name)) . (selector (argument_part (arguments) @arguments))) @call
(_ (super) @call . (unconditional_assignable_selector (identifier) @name) . (selector (argument_part (arguments) @arguments)))
(cascade_section . (cascade_selector (identifier) @name) . (argument_part (arguments) @arguments)) @call
(cascade_section (unconditional_assignable_selector (identifier) @name) . (argument_part (arguments) @arguments)) @call
(redirection (this) @call (identifier) @name (arguments) @arguments)
(initializer_list_entry (super) @call (identifier) @name (arguments) @arguments)
(annotation name: [(identifier) @name (scoped_identifier name: (_) @name)] @call (arguments) @arguments)
(new_expression (type_identifier) @call [(identifier) (type_identifier)] @name . (arguments) @arguments)
(new_expression . (type_identifier) @name @call . (type_arguments)? . (arguments) @arguments)
(const_object_expression (type_identifier) @call [(identifier) (type_identifier)] @name . (arguments) @arguments)
(const_object_expression (const_builtin) . (type_identifier) @name @call . (type_arguments)? . (arguments) @arguments)
(arguments (named_argument (label (identifier) @keyword))) @arguments

(initialized_variable_definition name: (_) @name "=" . (_) @value (_)? @value .) @bind
(initialized_variable_definition (type_identifier) @type (type_arguments)? @type name: (_) @name) @bind
(initialized_variable_definition name: (_) @name) @bind
(initialized_identifier . (identifier) @name "=" . (_) @value (_)? @value .) @bind
(static_final_declaration . (identifier) @name "=" . (_) @value (_)? @value .) @bind
(declaration (type_identifier) @type (type_arguments)? @type (_ (_ . (identifier) @name) @bind))
(program (type_identifier) @type . (nullable_type)? . (_ (_ . (identifier) @name) @bind))
(initialized_identifier . (identifier) @name) @bind
(variable_pattern (type_identifier)? @type (identifier) @name) @bind
(pattern_variable_declaration (_ (constant_pattern (identifier) @name @bind)))
(for_loop_parts (type_identifier)? @type name: (_) @name) @bind
(catch_parameters (identifier) @name @bind)
(type_parameter . (type_identifier) @name) @bind

(import_specification (configurable_uri . (uri) @module) . (identifier) @alias) @import
(import_specification (configurable_uri . (uri) @module) . (combinator "show" (identifier) @member)) @import
(import_specification (configurable_uri . (uri) @module) . (combinator "hide")) @import @all
(import_specification (configurable_uri . (uri) @module) .) @import @all
(library_export (configurable_uri . (uri) @module)) @import @all
(part_directive (uri) @module) @import @all
(part_of_directive (uri) @module) @import @all
