(parameters (identifier) @name @optional)
(parameters (vararg_expression) @rest)

(assignment_statement
  (variable_list . (identifier) @alias)
  (expression_list . [
    (function_call name: (identifier) @_loader arguments: (arguments . (string content: (_) @module) .)) @import
    (dot_index_expression
      table: (function_call name: (identifier) @_loader arguments: (arguments . (string content: (_) @module) .)) field: (_) @member) @import])
  (#eq? @_loader "require"))
; Without a variable, a module goes by the last word of its name.
([
  (chunk (function_call name: (identifier) @_loader arguments: (arguments . (string content: (_) @module) .)) @import)
  (block (function_call name: (identifier) @_loader arguments: (arguments . (string content: (_) @module) .)) @import)
  (field (function_call name: (identifier) @_loader arguments: (arguments . (string content: (_) @module) .)) @import)
  (function_call name: (_ table: (function_call name: (identifier) @_loader arguments: (arguments . (string content: (_) @module) .)) @import))]
  (#eq? @_loader "require"))
