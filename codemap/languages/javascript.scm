(field_definition property: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)] @function)
(class_heritage [(identifier) (member_expression)] @base)

(formal_parameters [(identifier) @name (object_pattern) (array_pattern)] @required)
(formal_parameters (assignment_pattern left: (_) @name) @optional)
(formal_parameters (rest_pattern (_) @name) @rest)

(variable_declarator name: (identifier) @name value: (_)? @value) @bind
(field_definition property: (_) @name value: (_)? @value) @bind
