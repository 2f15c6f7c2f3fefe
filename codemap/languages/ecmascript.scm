; What JavaScript, TypeScript and TSX share. The owner `?` is an object that has no name.
(call_expression
  function: (_) @_runner
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  (#match? @_runner "^(it|test|specify|Deno\\.test)(\\.(only|skip|concurrent|serial|each|for|skipIf|runIf)\\b|$)")) @test

(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(class_declaration name: (_) @name body: (_) @body) @class
(class_body (method_definition name: (_) @name body: (_) @body) @function)
(class_body (method_definition "get" @decorator))
(variable_declarator name: (identifier) @name value: (class body: (_) @body) @class)
(variable_declarator name: (identifier) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)] @function)
(assignment_expression
  left: (member_expression) @_target
  right: (function_expression name: (_) @name body: (_) @body) @function
  (#eq? @_target "module.exports"))
(assignment_expression
  left: (member_expression) @_target
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @function
  (#eq? @_target "module.exports") (#set! name "default"))
(export_statement value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @function (#set! name "default"))
(assignment_expression
  left: (member_expression object: (_) @owner property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @function)
(variable_declarator name: (identifier) @owner value: (object (method_definition name: (_) @name body: (_) @body) @function))
(variable_declarator
  name: (identifier) @owner
  value: (object (pair key: (property_identifier) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @function)))
(assignment_expression left: (_) @owner right: (object (method_definition name: (_) @name body: (_) @body) @function))
(assignment_expression
  left: (_) @owner
  right: (object (pair key: (property_identifier) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @function)))
(object (method_definition name: (_) @name body: (_) @body) @function (#set! owner "?"))
(class name: (_) @name body: (_) @body) @class
(class !name body: (_) @body (#set! name "<anonymous>")) @class
(decorator (_) @decorator)
(arguments (function_expression "function" @decorator))
(return_statement [(identifier) (this) (member_expression) (call_expression) (new_expression) (await_expression)] @returned)
(arrow_function body: [(identifier) (member_expression) (call_expression) (new_expression)] @returned)

; The name `[type]` is for the type that a function's place demands of it, from which its parameters take theirs.
(call_expression function: (_) @value arguments: (arguments [(arrow_function) (function_expression)] @bind) (#set! name "[type]") (#set! then "[parameter #]"))
(new_expression constructor: (_) @value arguments: (arguments [(arrow_function) (function_expression)] @bind) (#set! name "[type]") (#set! then "[parameter #]"))
(call_expression
  function: (_) @value
  arguments: (arguments (object [(pair key: (property_identifier) @member value: [(arrow_function) (function_expression)] @bind) (method_definition name: (_) @member) @bind]) @argument)
  (#set! name "[type]") (#set! then "[parameter #].@"))
(assignment_expression left: (member_expression) @value right: [(arrow_function) (function_expression)] @bind (#set! name "[type]"))
(return_statement [(arrow_function) (function_expression)] @bind (#set! name "[type]") (#set! value "[result]"))
(arrow_function body: [(arrow_function) (function_expression)] @bind (#set! name "[type]") (#set! value "[result]"))

(binary_expression left: (_) @value operator: ["||" "??"]) @expression
(binary_expression operator: ["||" "??" "&&"] right: (_) @value) @expression
(ternary_expression consequence: (_) @value) @expression
(ternary_expression alternative: (_) @value) @expression
(assignment_expression right: (_) @value) @expression
(array . [(identifier) (new_expression) (call_expression)] @value (#set! then "[list]")) @expression
(array . (spread_element (_) @value) (#set! then "[each].[list]")) @expression

(arrow_function parameter: (identifier) @name @required)

(call_expression function: [(identifier) @name (super) @name (member_expression property: (_) @name)] arguments: (_) @arguments) @call
(new_expression constructor: [(identifier) @name (member_expression property: (_) @name)] arguments: (arguments)? @arguments) @call
(arguments (spread_element) @spread) @arguments
(decorator [(identifier) @name (member_expression property: (_) @name)] @use)

(assignment_expression left: (identifier) @name right: (_) @value (#set! reassigns "yes")) @bind
(assignment_expression left: (member_expression object: (this)) @name right: (_) @value) @bind
(variable_declarator
  name: (identifier) @owner
  value: (object [(shorthand_property_identifier) @name @value (pair key: (property_identifier) @name value: (identifier) @value)] @bind))
(variable_declarator name: (identifier) @owner value: (object (pair key: (property_identifier) @name value: [(member_expression) (new_expression) (call_expression)] @value) @bind))
(variable_declarator name: (identifier) @owner value: (object (spread_element (_) @value) @bind) (#set! name "*"))
(variable_declarator
  name: (object_pattern [(shorthand_property_identifier_pattern) @name @member (pair_pattern key: (property_identifier) @member value: (identifier) @name)] @bind)
  value: (_) @value
  (#set! then "@"))
(variable_declarator name: (array_pattern (identifier) @name @bind) value: (_) @value (#set! then "[#]"))
(for_in_statement left: (identifier) @name @bind operator: "of" right: (_) @value (#set! then "[each]"))
(for_in_statement left: (array_pattern (identifier) @name @bind) operator: "of" right: (_) @value (#set! then "[each].[#]"))
(shorthand_property_identifier_pattern) @name @bind
(pair_pattern value: (identifier) @name @bind)
(array_pattern (identifier) @name @bind)
(assignment_pattern left: (identifier) @name @bind)
(rest_pattern (identifier) @name @bind)
(for_in_statement left: (identifier) @name @bind)
(catch_clause parameter: (identifier) @name @bind)

(export_statement declaration: [(_ name: (_) @name @bind) (_ (variable_declarator name: [(identifier) @name @bind (_ [(identifier) (shorthand_property_identifier_pattern)] @name @bind)]))] (#set! owner "[exported]") (#set! top "yes"))
(export_statement (export_clause [(export_specifier name: (_) @name !alias) (export_specifier alias: (_) @name)] @bind) (#set! owner "[exported]") (#set! top "yes"))
(export_statement (namespace_export (identifier) @name @bind) (#set! owner "[exported]") (#set! top "yes"))
(export_statement "default" declaration: (_ name: (_) @value) (#set! name "default")) @bind
(export_statement value: [(identifier) (member_expression) (new_expression) (call_expression)] @value (#set! name "default")) @bind
(export_statement (export_clause (export_specifier name: (_) @value alias: (_) @name) @bind) !source)
(assignment_expression
  left: (member_expression) @_target
  right: [(identifier) @value (member_expression) @value (new_expression) @value (function_expression name: (_) @value) (class name: (_) @value)]
  (#eq? @_target "module.exports") (#set! name "default")) @bind
(variable_declarator
  name: (identifier) @value
  value: (assignment_expression) @_target
  (#match? @_target "^(exports = )?module\\.exports =") (#set! name "default")) @bind
(assignment_expression
  left: (member_expression object: (_) @_target property: (_) @name)
  right: [(identifier) (member_expression) (new_expression)] @value
  (#any-of? @_target "exports" "module.exports")) @bind
(assignment_expression
  left: (member_expression) @_target
  right: (object (pair key: (property_identifier) @name value: [(identifier) (member_expression)] @value) @bind)
  (#eq? @_target "module.exports"))

(import_statement (import_clause (identifier) @alias) source: (_) @module (#set! member "default")) @import
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module) @import
(import_statement (import_clause (named_imports (import_specifier name: (_) @member alias: (_)? @alias))) source: (_) @module) @import
(export_statement (export_clause (export_specifier name: (_) @member alias: (_)? @alias)) source: (_) @module) @import
(export_statement "*" @all source: (_) @module) @import
(export_statement (namespace_export (identifier) @alias) source: (_) @module) @import
(variable_declarator
  name: [
    (identifier) @alias
    (object_pattern [(shorthand_property_identifier_pattern) @member (pair_pattern key: (_) @member value: (identifier) @alias)])
  ]
  value: [
    (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module))
    (await_expression (call_expression function: (import) @_loader arguments: (arguments . (string) @module)))
  ]
  (#any-of? @_loader "require" "import")) @import
(variable_declarator
  name: (identifier) @alias
  value: (member_expression object: (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module)) property: (_) @member)
  (#eq? @_loader "require")) @import
(assignment_expression
  left: (member_expression) @_target
  right: (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module))
  (#eq? @_target "module.exports") (#eq? @_loader "require") (#set! alias "default")) @import
(assignment_expression
  left: (member_expression object: (_) @_target property: (_) @alias)
  right: (call_expression function: (identifier) @_loader arguments: (arguments . (string) @module))
  (#any-of? @_target "exports" "module.exports") (#eq? @_loader "require")) @import

; Last, so that any pattern that gives one of these a name wins.
[(arrow_function) (function_expression) (generator_function)] @scope
