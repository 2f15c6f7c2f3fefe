; What Lua and Luau share.
(function_call
  name: (identifier) @_verb arguments: (arguments . (string) @name (function_definition (parameters) @body))
  (#any-of? @_verb "it" "test" "spec")) @test

(function_declaration name: (identifier) @name body: (_)? @body) @function
(function_declaration
  name: [(dot_index_expression table: (_) @owner field: (_) @name) (method_index_expression table: (_) @owner method: (_) @name)]
  body: (_)? @body) @function
(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)])
  (expression_list . (function_definition body: (_)? @body) @function))
(assignment_statement
  (variable_list . (_) @owner)
  (expression_list . (table_constructor (field . (identifier) @name value: (function_definition body: (_)? @body) @function))))
(chunk (return_statement (expression_list (table_constructor
  (field . (identifier) @name value: (function_definition body: (_)? @body) @function)))))
(chunk (return_statement (expression_list (function_definition body: (_)? @body) @function)) (#set! name "default"))
((field . (identifier) @name value: (function_definition body: (_)? @body) @function) (#set! owner "?"))
(function_definition) @scope

; A class is a global table with a capital, or what one of the usual libraries makes.
(chunk (assignment_statement (variable_list . (identifier) @name) (expression_list . (table_constructor) @body)) @class
  (#match? @name "^[A-Z]"))
(assignment_statement
  (variable_list . (identifier) @name)
  (expression_list . (function_call name: (method_index_expression table: (_) @base method: (_) @_verb)))
  (#any-of? @_verb "extend" "subclass") (#match? @name "^[A-Z]")) @class
(assignment_statement
  (variable_list . (identifier) @name)
  (expression_list . (function_call name: (identifier) @_verb arguments: (arguments (identifier)? @base)))
  (#any-of? @_verb "class" "Class")) @class

(function_declaration "local" @decorator)
(variable_declaration "local" @decorator (assignment_statement (expression_list . (function_definition))))
(return_statement (expression_list . [(identifier) (function_call)] @returned))

; A call may pass any number of arguments, so they are not counted.
(function_call name: [(identifier) @name (dot_index_expression field: (_) @name) (method_index_expression method: (_) @name)]) @call
(arguments (dot_index_expression field: (_) @name) @use)
(function_call name: (identifier) @_loader arguments: (_) @ignored (#eq? @_loader "require"))

(variable_declaration (assignment_statement (variable_list . name: (identifier) @name) (expression_list . (_) @value))) @bind
(variable_declaration (assignment_statement (variable_list name: (_) . name: (identifier) @name @bind)))
(variable_declaration (assignment_statement (variable_list . (_) . name: (identifier) @name) (expression_list . (_) . (_) @value))) @bind
(variable_declaration (assignment_statement (variable_list . (_) . (_) . name: (identifier) @name) (expression_list . (_) . (_) . (_) @value))) @bind
(variable_declaration (assignment_statement
  (variable_list . (_) . (_) . (_) . name: (identifier) @name) (expression_list . (_) . (_) . (_) . (_) @value))) @bind
(variable_declaration (variable_list name: (identifier) @name @bind))
(block (assignment_statement (variable_list . (identifier) @name) (expression_list . (_) @value)) @bind (#set! reassigns "yes"))
(chunk (assignment_statement (variable_list . (identifier) @name) (expression_list . (_) @value)) @bind)
(assignment_statement (variable_list . (dot_index_expression) @name) (expression_list . [(identifier) (dot_index_expression) (function_call)] @value)) @bind
(assignment_statement
  (variable_list . (identifier) @owner)
  (expression_list . (table_constructor (field . (identifier) @name value: (identifier) @value) @bind)))
(for_generic_clause (variable_list name: (identifier) @name @bind))
(chunk (return_statement (expression_list . [(identifier) (function_call)] @value)) @bind (#set! name "default"))
