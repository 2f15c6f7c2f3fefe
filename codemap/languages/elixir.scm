(call
  target: (identifier) @_verb (arguments . (string) @name) (do_block) @body
  (#any-of? @_verb "test" "property" "feature")) @test

(call target: (identifier) @_verb (arguments . (alias) @name) (do_block) @body (#any-of? @_verb "defmodule" "defprotocol")) @class
(call
  target: (identifier) @_verb (arguments . (alias) @owner @base (keywords (pair value: (alias) @name))) (do_block) @body
  (#eq? @_verb "defimpl")) @class
(call target: (identifier) @_verb (arguments . (alias) @name @base .) (do_block) @body (#eq? @_verb "defimpl")) @class
(call
  target: (identifier) @_verb
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")] (keywords)? @body)
  (do_block)? @body
  (#match? @_verb "^def(p|macrop?|guardp?|delegate|np?)?$")) @function
(unary_operator
  operand: (call target: (identifier) @_verb (arguments [
    (binary_operator left: (call target: (identifier) @name) operator: "::")
    (binary_operator left: (binary_operator left: (call target: (identifier) @name) operator: "::") operator: "when")]))
  (#any-of? @_verb "callback" "macrocallback")) @function
(stab_clause) @scope

(unary_operator operand: (call target: (identifier) @_verb (arguments (alias) @base)) (#eq? @_verb "behaviour"))
(call
  target: (identifier) @_maker (do_block (call target: (identifier) @_verb (arguments . (alias) @base)))
  (#eq? @_maker "defmodule") (#eq? @_verb "use"))
((call target: (identifier) @decorator) (#any-of? @decorator "defp" "defmacrop" "defguardp"))
(unary_operator operand: (call target: (identifier) @_verb) (#eq? @_verb "impl") (#set! decorator "override")) @decorator

; A default may come before other parameters, and a function's clauses need not repeat it, so none is taken as required.
(call
  target: (identifier) @_verb
  (arguments . [
    (call (arguments [(identifier) @name (binary_operator left: (identifier) @name) (binary_operator operator: "=" right: (identifier) @name)] @optional))
    (binary_operator
      left: (call (arguments [(identifier) @name (binary_operator left: (identifier) @name) (binary_operator operator: "=" right: (identifier) @name)] @optional))
      operator: "when")])
  (#match? @_verb "^def(p|macrop?|guardp?|delegate|np?)?$"))

; A pipe adds an argument, so they are not counted.
(call target: (identifier) @name) @call
(call target: (dot left: [(alias) (dot)] right: (identifier) @name)) @call
(call target: (dot left: (identifier) @_own right: (identifier) @name) (#eq? @_own "__MODULE__")) @call
(call target: (dot left: [(identifier) (call)] @_left right: (identifier) @name) (arguments) (#not-eq? @_left "__MODULE__")) @call
(binary_operator operator: "|>" right: (identifier) @name @call)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @name @call operator: "/" right: (integer)))
(struct (alias) @name @call)

; A function's head and a type's specification look like calls.
(call
  target: (identifier) @_verb
  (arguments . [(call target: (identifier) @ignored) (binary_operator left: (call target: (identifier) @ignored) operator: "when")])
  (#match? @_verb "^def(p|macrop?|guardp?|delegate|np?)?$"))
(unary_operator operator: "@" operand: (call target: (identifier) @ignored))
(unary_operator operator: "@" operand: (call target: (identifier) @_verb (arguments) @ignored)
  (#any-of? @_verb "spec" "type" "typep" "opaque" "callback" "macrocallback"))

(binary_operator left: (identifier) @name operator: "=" right: (_) @value) @bind
[
  (stab_clause left: (arguments (identifier) @name @bind))
  (stab_clause left: (arguments (tuple (identifier) @name @bind)))
  (binary_operator left: (tuple (identifier) @name @bind) operator: ["=" "<-"])
  (binary_operator left: (identifier) @name @bind operator: "<-")]

(call target: (identifier) @_verb (arguments . [(alias) (dot right: (alias))] @module .) (#any-of? @_verb "alias")) @import
(call target: (identifier) @_verb (arguments . (dot left: (_) @module right: (tuple (alias) @submodule))) (#eq? @_verb "alias")) @import
(call
  target: (identifier) @_verb (arguments . (_) @module (keywords (pair key: (_) @_key value: (alias) @alias)))
  (#any-of? @_verb "alias" "require") (#match? @_key "^as:")) @import
(call
  target: (identifier) @_verb (arguments . (alias) @module (keywords (pair key: (_) @_key value: (list (keywords (pair key: (_) @members))))))
  (#eq? @_verb "import") (#match? @_key "^only:")) @import
(call target: (identifier) @_verb (arguments . (alias) @module) @_options
  (#any-of? @_verb "import" "use") (#not-match? @_options "only: *[\\[]")) @import @all
