(function_declaration "func" . _ @name ("->" . (_) @type)? body: (_) @body) @function
(protocol_function_declaration "func" . _ @name ("->" . (_) @type)?) @function
(init_declaration "init" @name body: (_)? @body) @function
(class_declaration declaration_kind: "extension" name: (_) @name @owner body: (_) @body) @scope
(class_declaration name: (type_identifier) @name body: (_) @body) @class
(protocol_declaration name: (_) @name body: (_) @body) @class
[(lambda_literal) (computed_property) (subscript_declaration) (deinit_declaration) (willset_didset_block)] @scope
(inheritance_specifier inherits_from: (_) @base)
(function_declaration (modifiers (attribute) @decorator))
(source_file [
  (function_declaration (modifiers (visibility_modifier) @decorator))
  (class_declaration (modifiers (visibility_modifier) @decorator))]
  (#match? @decorator "private$"))

; A parameter goes by its label, which is what calls spell.
(parameter . (simple_identifier) @name (#not-eq? @name "_")) @required
(parameter . (simple_identifier) @_label . (simple_identifier) @name (#eq? @_label "_")) @required
(_ (parameter . (simple_identifier) @name) @optional . "=" (#not-eq? @name "_"))
(_ (parameter . (simple_identifier) @_label . (simple_identifier) @name) @optional . "=" (#eq? @_label "_"))
(parameter . (simple_identifier) @name "..." (#not-eq? @name "_")) @rest
(parameter . (simple_identifier) @_label . (simple_identifier) @name "..." (#eq? @_label "_")) @rest
(parameter (simple_identifier) @name . ":" [(user_type) (optional_type)] @type) @bind
(parameter (simple_identifier) @name . ":") @bind

; The grammar reads `a + f()` as `(a + f)()`, and a subscript as a call.
(call_expression
  . [
    (simple_identifier) @name
    (navigation_expression suffix: (_ suffix: (simple_identifier) @name))
    (prefix_expression target: [(simple_identifier) @name (navigation_expression suffix: (_ suffix: (simple_identifier) @name))])
    (additive_expression rhs: [(simple_identifier) @name (navigation_expression suffix: (_ suffix: (simple_identifier) @name))])
    (multiplicative_expression rhs: [(simple_identifier) @name (navigation_expression suffix: (_ suffix: (simple_identifier) @name))])]
  (call_suffix . [(value_arguments "(") @arguments (lambda_literal)])) @call
(constructor_expression constructed_type: (user_type (type_identifier) @name . (type_arguments) .) (constructor_suffix (value_arguments)? @arguments)) @call
(selector_expression [(simple_identifier) @name (navigation_expression suffix: (_ suffix: (simple_identifier) @name))] @use)
(value_arguments (value_argument name: (_) @keyword)) @arguments
; A closure after the brackets is an argument too.
(_ (value_arguments) @arguments . (lambda_literal) @spread)

(property_declaration name: (pattern bound_identifier: (_) @name) @bind . (type_annotation ":" . [(user_type) (optional_type)] @type))
(property_declaration name: (pattern bound_identifier: (_) @name) @bind . "=" . [
  (try_expression expr: (_) @value)
  [(call_expression) (constructor_expression) (await_expression) (navigation_expression) (simple_identifier)] @value])
(protocol_property_declaration name: (pattern bound_identifier: (_) @name) (type_annotation ":" . (_) @type)) @bind
(pattern bound_identifier: (_) @name) @bind
(pattern (pattern . (simple_identifier) @name .) @bind)
(_ (value_binding_pattern) . (simple_identifier) @name @bind . "=" . (as_expression (as_operator) . (_) @type))
(_ (value_binding_pattern) . (simple_identifier) @name @bind . "=" . (_) @value (#not-eq? @name "self"))
(_ (value_binding_pattern) . (simple_identifier) @name @bind . (type_annotation ":" . (_) @type))
(lambda_parameter . (simple_identifier) @name (user_type)? @type) @bind
(type_parameter . (type_identifier) @name (user_type)? @type) @bind @generic
(typealias_declaration "typealias" . (_) @name "=" . (user_type) @type) @bind @other_name
