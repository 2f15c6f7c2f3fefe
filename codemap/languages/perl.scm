(_
  function: (function) @_verb arguments: (list_expression . (_ content: (string_content) @name) (anonymous_subroutine_expression body: (_) @body))
  (#any-of? @_verb "subtest" "it")) @test

(subroutine_declaration_statement name: (_) @name body: (_) @body) @function
(method_declaration_statement name: (_) @name body: (_) @body) @function
[(package_statement name: (_) @name (block) @body) (class_statement name: (_) @name (block) @body)] @class
; Without a block, a package lasts until the next one.
([(package_statement name: (_) @name ";" @body) (class_statement name: (_) @name ";" @body)] @class (#not-eq? @name "main") (#set! open "yes"))
(anonymous_subroutine_expression) @scope
(subroutine_declaration_statement (attrlist (attribute) @decorator))

(use_statement module: (_) @_pragma [(_ content: (string_content) @base) (_ (_ content: (string_content) @base))]
  (#any-of? @_pragma "parent" "base" "Mojo::Base"))
(expression_statement (_ function: (function) @_verb arguments: [(_ content: (string_content) @base) (_ (_ content: (string_content) @base))])
  (#any-of? @_verb "extends" "with"))
(assignment_expression left: (_) @_list right: [(_ content: (string_content) @base) (_ (_ content: (string_content) @base))] (#match? @_list "@ISA$"))
(attribute name: (_) @_key value: (_) @base (#eq? @_key "isa"))
(return_expression [(scalar) (method_call_expression)] @returned)

(signature (mandatory_parameter (scalar) @name) @required)
(signature (optional_parameter . (scalar) @name) @optional)
(signature (slurpy_parameter (_ (varname) @name)) @rest)
(subroutine_declaration_statement body: (block . (expression_statement (assignment_expression
  left: (variable_declaration variables: (scalar) @name @optional) right: (array) @_given)))
  (#eq? @_given "@_"))

; A list flattens into any number of arguments, so they are not counted.
((function) @name @call (#not-match? @name "^&"))
(function (varname) @name @call)
(method_call_expression invocant: (_) @receiver method: (method) @name) @call
(method_call_expression invocant: (bareword) @name @call method: (method) @_new (#eq? @_new "new"))
[(expression_statement (bareword) @name @call) (assignment_expression right: (bareword) @name @call)]

(assignment_expression left: (variable_declaration variable: (scalar (varname) @name)) right: (_) @value) @bind
(assignment_expression left: (scalar (varname) @name) right: (_) @value (#set! reassigns "yes")) @bind
(assignment_expression left: (hash_element_expression . (scalar) @_own) @name right: (_) @value (#eq? @_own "$self")) @bind
(variable_declaration (scalar (varname) @name) @bind)
(for_statement variable: (scalar (varname) @name) @bind)

((use_statement module: (_) @module [(quoted_word_list content: (_) @members) (string_literal content: (_) @members)]) @import
  (#match? @module "^[A-Z]"))
((use_statement module: (_) @module) @import @all (#match? @module "^[A-Z]") (#not-match? @import "qw\\W\\s*\\w"))
(use_statement module: (_) @_pragma [(_ content: (string_content) @module) (_ (_ content: (string_content) @module))]
  (#any-of? @_pragma "parent" "base")) @import @all
(require_expression [(bareword) @module (_ content: (string_content) @module)]) @import @all
