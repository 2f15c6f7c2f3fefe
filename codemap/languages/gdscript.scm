; A script is a class, and loading its file gives it as `default`. With no `class_name`, that is its only name.
; A base that is given by its path is imported as `extended`.
((source (class_name_statement name: (_) @name extends: (_ (string))) . (_)? @body) @class (#set! base "extended"))
((source (class_name_statement name: (_) @name) (extends_statement (string)) . (_)? @body) @class (#set! base "extended"))
((source (extends_statement (string)) (class_name_statement name: (_) @name) . (_)? @body) @class (#set! base "extended"))
(source (class_name_statement name: (_) @name) . (_)? @body) @class
((source (extends_statement (string)) @body) @class (#set! name "default") (#set! base "extended"))
((source . (_) @body) @class (#set! name "default"))
((class_name_statement name: (_) @value) @bind (#set! name "default") (#set! top "true"))
(class_definition name: (_) @name body: (_) @body) @class
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @function
(constructor_definition "_init" @name body: (_) @body) @function
[(lambda) (signal_statement)] @scope
(extends_statement (type) @base)
(function_definition (annotations (annotation) @decorator))
; The engine calls these on any object.
((function_definition name: (_) @decorator) (#set! decorator "override")
  (#match? @decorator "^_(notification|to_string|get|set|get_property_list|static_init|iter_(init|next|get))$"))
(return_statement (_) @returned)

(parameters (identifier) @name @required)
(typed_parameter . (identifier) @name type: (_) @type) @required
(default_parameter . (identifier) @name) @optional
(typed_default_parameter . (identifier) @name type: (_) @type) @optional
(variadic_parameter [(identifier) @name (typed_parameter . (identifier) @name)]) @rest

(call . (identifier) @name arguments: (_) @arguments) @call
(attribute (attribute_call . (identifier) @name arguments: (_) @arguments) (#not-eq? @name "new")) @call
(attribute (identifier) @name . (attribute_call . (identifier) @_new arguments: (_) @arguments) (#eq? @_new "new")) @call
(attribute_call . (identifier) @_connect arguments: (arguments . [(identifier) @name (attribute (identifier) @name .)] @use)
  (#eq? @_connect "connect"))

(variable_statement name: (_) @name type: (type)? @type value: (_)? @value) @bind
(variable_statement name: (_) @name value: (binary_operator op: "as" right: (_) @type)) @bind
(const_statement name: (_) @name value: (_) @value) @bind
(for_statement left: (_) @name type: (_)? @type) @bind
((assignment left: (identifier) @name right: (_) @value) @bind (#set! reassigns "true"))

([(const_statement name: (_) @alias value: [
    (call . (identifier) @_load arguments: (arguments . (string) @module))
    (attribute . (call . (identifier) @_load arguments: (arguments . (string) @module)) . (attribute_call) .)])
  (variable_statement name: (_) @alias value: [
    (call . (identifier) @_load arguments: (arguments . (string) @module))
    (attribute . (call . (identifier) @_load arguments: (arguments . (string) @module)) . (attribute_call) .)])] @import
  (#match? @_load "^(pre)?load$") (#match? @module "[.]gd.$") (#set! member "default"))
((extends_statement (string) @module) @import (#set! member "default") (#set! alias "extended") (#set! top "true"))
