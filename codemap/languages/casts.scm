; TSX reads `<Cart>value` as an element instead.
(type_assertion (type_arguments (_) @type)) @expression
