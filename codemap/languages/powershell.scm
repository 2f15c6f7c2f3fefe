(command
  command_name: (command_name) @_verb
  command_elements: (command_elements . (command_argument_sep) . (array_literal_expression) @name (array_literal_expression (unary_expression (script_block_expression) @body)))
  (#match? @_verb "^[Ii]t$")) @test

(function_statement (function_name) @name (script_block script_block_body: (_) @body)?) @function
(class_statement . (simple_name) @name "{" @body) @class
(class_statement ":" (simple_name) @base)
(class_method_definition (type_literal (type_spec) @type)? (simple_name) @name "{" @body) @function
(script_block_expression) @scope

; A parameter may be left out, abbreviated or filled by a pipe, so arguments are not counted.
(script_parameter (variable) @name) @optional
(script_parameter (attribute_list (attribute (type_literal (type_spec) @type))) (variable) @name) @bind
(class_method_parameter (type_literal (type_spec) @type)? (variable) @name) @required

(command command_name: [(command_name) @name @call (command_name_expr (path_command_name . (path_command_name_token) @name @call .))])
(invokation_expression . (_) @receiver (member_name (simple_name) @name)) @call
(command_elements (array_literal_expression (unary_expression (member_access . (_) @receiver (member_name (simple_name) @name)) @call)) . (argument_list))
(invokation_expression . (type_literal (type_spec) @name @call) (member_name) @_new (#match? @_new "^[Nn]ew$"))
(command command_name: (command_name) @_verb command_elements: (command_elements . (command_argument_sep) . (generic_token) @name @call)
  (#match? @_verb "(?i)^New-Object$"))
(command command_name: (command_name) @_verb command_elements: (command_elements . (command_argument_sep) . (generic_token) @name @use)
  (#match? @_verb "(?i)^Mock$"))

(assignment_expression (left_assignment_expression) @name value: (_) @value (#match? @name "^[$][\\w.]+$")) @bind
(class_property_definition (type_literal (type_spec) @type) (variable) @name) @bind @field
(foreach_statement (variable) @name @bind)

; Of a path that starts with a variable, the rest is enough to find the file.
((command (command_invokation_operator) @_dot command_name: (command_name_expr) @module) @import @all
  (#eq? @_dot ".") (#match? @module "(?i)[.]ps1.?$") (#set! top "yes"))
(command command_name: (command_name) @_verb command_elements: (command_elements [(generic_token) (array_literal_expression)] @module)
  (#match? @_verb "(?i)^(Import-Module|using)$") (#not-match? @module "(?i)^(module|namespace|[$].*)$") (#set! top "yes")) @import @all
