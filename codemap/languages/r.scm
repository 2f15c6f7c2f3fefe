(call
  function: (_) @_verb arguments: (arguments . (argument value: (string) @name) (argument value: (braced_expression) @body))
  (#any-of? @_verb "test_that" "testthat::test_that" "it")) @test

(binary_operator lhs: [(identifier) (string)] @name operator: ["<-" "<<-" "="] rhs: (function_definition body: (_) @body) @function)
(binary_operator
  lhs: (extract_operator lhs: (_) @owner rhs: (identifier) @name) operator: ["<-" "="] rhs: (function_definition body: (_) @body) @function)
(binary_operator
  lhs: (identifier) @name operator: ["<-" "="] rhs: (call function: (_) @_maker arguments: (_) @body)
  (#match? @_maker "(R6Class|setRefClass|setClass|ggproto)$")) @class
(call
  function: (_) @_maker
  arguments: (arguments [
    (argument name: (identifier) @name value: (function_definition body: (_) @body) @function)
    (argument value: (call arguments: (arguments (argument name: (identifier) @name value: (function_definition body: (_) @body) @function))))])
  (#match? @_maker "(R6Class|setRefClass|ggproto)$"))
(call
  function: (identifier) @_verb arguments: (arguments . (argument value: (string) @name) (argument value: (function_definition body: (_) @body) @function))
  (#eq? @_verb "setGeneric"))
(function_definition) @scope
([
  (function_definition body: (braced_expression (binary_operator lhs: (identifier) @decorator operator: ["<-" "="] rhs: (function_definition))))
  (argument value: (braced_expression (binary_operator lhs: (identifier) @decorator operator: ["<-" "="] rhs: (function_definition))))]
  (#set! decorator "local"))
(binary_operator lhs: (identifier) @decorator rhs: (function_definition) (#match? @decorator "^[.]on[A-Z]") (#set! decorator "R"))
(argument name: (identifier) @_key value: [(identifier) (string)] @base (#any-of? @_key "inherit" "contains"))
(function_definition body: [(call) @returned (braced_expression (call) @returned .)])

; Any argument may be missing, or go by the start of its name, so they are not counted.
(parameter name: (identifier) @name) @optional
(parameter name: (dots)) @rest

(call function: (identifier) @name) @call
(call function: (extract_operator lhs: (_) @receiver rhs: (identifier) @name)) @call
(call function: (extract_operator lhs: (identifier) @name @call rhs: (_) @_new) (#eq? @_new "new"))
; The package may be this one or another, so what the call is made on is left unknown.
(call function: (namespace_operator operator: _ @receiver rhs: (identifier) @name)) @call
(binary_operator operator: "special" @name @call)
(binary_operator operator: "special" @_pipe rhs: (identifier) @name @call (#eq? @_pipe "%>%"))
(call function: (identifier) @_verb arguments: (arguments (argument value: (identifier) @name @use))
  (#match? @_verb "apply$|^(do[.]call|Map|Filter|Reduce|walk|map)"))

(binary_operator lhs: (identifier) @name operator: ["<-" "="] rhs: [(call) (identifier) (extract_operator) (subset) (subset2)] @value) @bind
(binary_operator lhs: (extract_operator lhs: (identifier) @_own) @name operator: "<-" rhs: (call) @value (#any-of? @_own "self" "private")) @bind
(for_statement variable: (identifier) @name @bind)

(call function: (identifier) @_verb arguments: (arguments . (argument value: (string) @module)) (#eq? @_verb "source") (#set! top "yes")) @import @all
