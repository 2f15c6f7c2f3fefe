((command name: (command_name) @_verb argument: (_) @name) . (compound_statement) @test @body (#eq? @_verb "@test"))

(function_definition name: (_) @name body: (_) @body) @function

; A function declares no parameters, so arguments are not counted.
(command name: (command_name (word) @name @call))
; These run the command that follows them.
(command name: (command_name) @_verb . argument: (word) @name @call (#any-of? @_verb "run" "time" "trap" "eval"))
(command name: (command_name) @_verb . argument: (string . (string_content) @name @call .) (#any-of? @_verb "trap" "eval"))
(command name: (command_name) @_verb argument: (word) @_flag . argument: (word) @name @use
  (#any-of? @_verb "complete" "export") (#any-of? @_flag "-F" "-f"))

; Of a path that starts with a variable, the rest is enough to find the file.
(command
  name: (command_name) @_verb
  . argument: [
    (word) @module
    (raw_string) @module
    (string (string_content) @module .)
    (concatenation [(word) @module (string (string_content) @module .)] .)]
  (#any-of? @_verb "source" "." "load") (#set! top "yes")) @import @all
