; An element in lower case is the browser's own.
(jsx_opening_element name: [(identifier) @name (member_expression property: (_) @name)] @call (#match? @call "^[A-Z]|\\."))
(jsx_self_closing_element name: [(identifier) @name (member_expression property: (_) @name)] @call (#match? @call "^[A-Z]|\\."))
