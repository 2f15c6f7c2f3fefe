(parameter . (identifier) @name (_)? @type) @optional
(parameter . (vararg_expression)) @rest

; A path of instances, such as `script.Parent.Cart`, leads to the nearest file of its last name.
(assignment_statement
  (variable_list . (identifier) @alias)
  (expression_list . [
    (function_call name: (identifier) @_loader arguments: (arguments . [
      (string content: (_) @module)
      (dot_index_expression field: (_) @module)
      (function_call arguments: (arguments . (string content: (_) @module)))])) @import
    (cast_expression . (function_call name: (identifier) @_loader arguments: (arguments . [
      (string content: (_) @module)
      (dot_index_expression field: (_) @module)])) @import)
    (dot_index_expression
      table: (function_call name: (identifier) @_loader arguments: (arguments . [
        (string content: (_) @module)
        (dot_index_expression field: (_) @module)]))
      field: (_) @member) @import])
  (#eq? @_loader "require"))
(field
  . (identifier) @alias
  value: (function_call name: (identifier) @_loader arguments: (arguments . [(string content: (_) @module) (dot_index_expression field: (_) @module)])) @import
  (#eq? @_loader "require"))
