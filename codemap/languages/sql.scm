(create_table (keyword_table) . (keyword_if)? . (keyword_not)? . (keyword_exists)? . (object_reference) @name . (_) @body) @class
(create_view (object_reference) @name (keyword_as) @body) @class
(create_materialized_view (object_reference) @name (keyword_as) @body) @class
(create_function (object_reference) @name . (function_arguments) (function_body)? @body) @function
(create_procedure (object_reference) @name (procedure_body)? @body) @function
(create_trigger (object_reference) @name . [(keyword_before) (keyword_after) (keyword_instead)]) @function
; Dialects differ too much for one grammar, so a statement that breaks after its name still defines that.
(ERROR . (keyword_create) [(keyword_table) (keyword_view)] . [(object_reference) (identifier)] @name . (_)? @body) @class
(ERROR . (keyword_create) [(keyword_function) (keyword_procedure) (keyword_trigger)] . [(object_reference) (identifier)] @name . (_)? @body) @function
((create_trigger) @decorator (#set! decorator "The database"))
(program (statement (cte)) @scope)

; Functions of one name may differ in their arguments, so those are not counted.
(create_function (function_arguments (function_argument . (identifier) @name) @optional))
(create_procedure (function_arguments (function_argument . (identifier) @name) @optional))

(object_reference) @name @call
; A definition's own name, and the table or alias before a column.
(create_table (keyword_table) . (keyword_if)? . (keyword_not)? . (keyword_exists)? . (object_reference) @ignored)
[
  (create_view (object_reference) @ignored)
  (create_materialized_view (object_reference) @ignored)
  (create_function (object_reference) @ignored . (function_arguments))
  (create_procedure (object_reference) @ignored)
  (create_trigger (object_reference) @ignored . [(keyword_before) (keyword_after) (keyword_instead)])
  (ERROR . (keyword_create) [(keyword_table) (keyword_view) (keyword_function) (keyword_procedure) (keyword_trigger)] . (object_reference) @ignored)
  (field (object_reference) @ignored)
  (all_fields (object_reference) @ignored)]

(cte . (identifier) @name) @bind
