(method_declaration return_type: (_)? @type name: (_) @name body: (_)? @body) @function
((constructor_declaration body: (_) @body) @function (#set! name "constructor"))
(class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(trait_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(package_declaration name: (_) @name @scope)
; groovy.toml respells an anonymous class as `new A() + { ... }`.
((binary_expression left: (object_creation_expression type: (_) @base) right: (closure "{" @body) @class) (#set! name "<anonymous>"))
(closure) @scope
(superclass (_) @base)
(super_interfaces (_) @base)
(extends_interfaces (_) @base)
(method_declaration (annotation) @decorator)

(formal_parameter type: (_)? @type name: (_) @name !default) @required
(formal_parameter type: (_)? @type name: (_) @name default: (_)) @optional
(formal_parameter type: (varargs_type) name: (_) @name) @rest

(method_invocation
  function: [(identifier) @name (field_access field: (identifier) @name) (safe_navigation_expression property: (identifier) @name)]
  arguments: (_) @arguments) @call
(object_creation_expression
  type: [
    (type_identifier) @name
    (qualified_type (type_identifier) @name .)
    (generic_type base: [(type_identifier) @name (qualified_type (type_identifier) @name .)])]
  arguments: (_) @arguments) @call
(command_chain receiver: (identifier) @name) @call
; Named arguments are gathered into one map.
(argument_list [(named_argument) (spread_arguments)] @spread) @arguments
; The grammar ends the statement at `a.b` in `a.b { c }` and `a.b c`, and before the closure in `a(b) { c }`.
(expression_statement [(field_access field: (identifier) @name) (safe_navigation_expression property: (identifier) @name)] @call)
((expression_statement (method_invocation arguments: (_) @arguments)) . (expression_statement . (closure) @spread))

(local_variable_declaration type: (_) @type name: (_) @name) @bind
(local_variable_declaration (variable_declarator name: (_) @name value: (_)? @value) @bind)
(field_declaration type: (_)? @type (variable_declarator name: (_) @name value: (_)? @value) @bind)
(closure_parameter type: (_)? @type name: (_) @name) @bind
(for_in_statement variable: (_) @name) @bind
((closure) @bind (#set! name "it"))

(import_declaration name: (qualified_name (identifier) @member .) @module @whole alias: (_)? @alias) @import
(import_declaration name: (_) @module ".*" @all) @import
