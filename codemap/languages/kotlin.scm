(function_declaration
  [(user_type) (nullable_type)]? @owner name: (_) @name (function_value_parameters) [(user_type) (nullable_type)]? @type (function_body)? @body) @function
((secondary_constructor (block)? @body) @function (#set! name "constructor"))
(class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) @class
(object_declaration name: (_) @name (class_body)? @body) @class
((object_literal (class_body) @body) @class (#set! name "object"))
(package_header (qualified_identifier) @name @scope)
(lambda_literal) @scope
(delegation_specifier [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation (user_type) @base)])
(function_declaration (modifiers (annotation) @decorator))
(function_body (call_expression) @returned)

(function_value_parameters (parameter (identifier) @name (_) @type) @required)
(function_value_parameters (parameter (identifier) @name (_) @type) @optional . "=")
(function_value_parameters (parameter_modifiers) @_modifier . (parameter (identifier) @name) @rest (#match? @_modifier "vararg"))
(class_parameter (identifier) @name ":" . (_) @type) @required
(class_parameter (identifier) @name ":" . (_) @type "=") @optional
(class_parameter (modifiers) @_modifier . (identifier) @name (#match? @_modifier "vararg")) @rest

(call_expression . [(identifier) @name (navigation_expression (identifier) @name .)] (value_arguments)? @arguments) @call
(constructor_invocation (user_type (identifier) @name) (value_arguments) @arguments) @call
(callable_reference (identifier) @name .) @use
(value_arguments (value_argument (identifier) @keyword "=")) @arguments
(value_arguments (value_argument (spread_expression)) @spread) @arguments
; A lambda after the brackets is an argument too.
(call_expression (call_expression (value_arguments) @arguments) (annotated_lambda) @spread)
(call_expression (value_arguments) @arguments (annotated_lambda) @spread)

(property_declaration (variable_declaration . (identifier) @name (_)? @type) (expression)? @value) @bind
(lambda_parameters (variable_declaration . (identifier) @name (_)? @type) @bind)
(for_statement (variable_declaration . (identifier) @name (_)? @type) @bind)
(multi_variable_declaration (variable_declaration . (identifier) @name) @bind)
((lambda_literal) @bind (#set! name "it"))

(import (qualified_identifier (identifier) @member .) @module @whole .) @import
(import (qualified_identifier (identifier) @member .) @module @whole (identifier) @alias) @import
(import (qualified_identifier) @module "*" @all) @import
