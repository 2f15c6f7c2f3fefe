; A function that returns a struct stands for that struct, and so does a file with fields that names itself.
(function_declaration
  name: (_) @name
  body: (block (expression_statement (return_expression [(struct_declaration) (union_declaration)]))) @body) @class
(source_file (variable_declaration . (identifier) @name @body . (builtin_function (builtin_identifier) @_this)) (container_field)
  (#eq? @_this "@This")) @class
(function_declaration name: (_) @name type: (error_union_type ok: (_) @type) body: (_)? @body) @function
(function_declaration name: (_) @name type: (_) @type body: (_)? @body) @function
(variable_declaration . (identifier) @name
  [(struct_declaration "{" @body) (enum_declaration "{" @body) (union_declaration "{" @body) (opaque_declaration "{" @body)]) @class
(test_declaration [(string) (identifier)] @name (block) @body) @test
((test_declaration . (block) @body) @test (#set! name "test"))
(function_signature) @scope
; What a struct with no name holds is not seen outside it.
([(field_expression object: (struct_declaration) @class) (call_expression (struct_declaration) @class)] (#set! name "<anonymous>"))

(parameter name: (_) @name type: (_) @type) @required

; Arguments are not counted, since `a.f(b)` may or may not pass `a` as the first.
(call_expression function: [(identifier) @name (field_expression object: (_) member: (_) @name)]) @call
(call_expression function: (field_expression !object member: (_) @name) @receiver) @call
(call_expression function: (error_union_type ok: (identifier) @name @call))
(struct_initializer . [(identifier) @name (field_expression member: (_) @name)]) @call

(variable_declaration ["const" "var"] . (identifier) @name type: (_) @type) @bind
(variable_declaration ["const" "var"] . (identifier) @name "=" . [
  (catch_expression . (_) @value) (binary_expression left: (_) @value operator: "orelse")]) @bind
(variable_declaration ["const" "var"] . (identifier) @name "=" . (_) @value (#not-match? @value "^(@This|@import|(packed |extern )?(struct|enum|union|opaque)\\b)")) @bind
(container_field name: (_) @name type: (_) @type) @bind
(if_statement condition: (_) @value . (payload (identifier) @name @bind))
(payload (identifier) @name @bind)

; `@This()` is the struct around it.
(variable_declaration . (identifier) @value
  (_ (variable_declaration . (identifier) @name . (builtin_function (builtin_identifier) @_this)) @bind)
  (#eq? @_this "@This"))
(function_declaration name: (_) @value body: (block (expression_statement (return_expression
  (_ (variable_declaration . (identifier) @name . (builtin_function (builtin_identifier) @_this)) @bind))))
  (#eq? @_this "@This"))
(variable_declaration . (identifier) @type
  (_ (function_declaration (parameters (parameter name: (_) @name type: (_) @_this) @bind)))
  (#match? @_this "^[*]?(const )?@This"))
(source_file (variable_declaration . (identifier) @value . (builtin_function (builtin_identifier) @_this)) @bind
  (#eq? @_this "@This") (#set! name "default") (#set! top "true"))

(variable_declaration . (identifier) @alias . [
  (builtin_function (builtin_identifier) @_import (arguments (string) @module))
  (field_expression object: (builtin_function (builtin_identifier) @_import (arguments (string) @module)) member: (_) @member)]
  (#eq? @_import "@import")) @import
(using_namespace_declaration (builtin_function (arguments (string) @module))) @import @all
