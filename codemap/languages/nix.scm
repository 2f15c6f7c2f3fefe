; In the tests of nixpkgs and nix-unit, `expr` is compared with `expected`.
(binding
  attrpath: (attrpath attr: (identifier) @name .)
  expression: (attrset_expression (binding_set (binding attrpath: (_) @_key))) @body
  (#eq? @_key "expr")) @test

; A set that holds functions is their owner.
(binding
  attrpath: (attrpath attr: (identifier) @name .)
  expression: (attrset_expression (binding_set (binding expression: (function_expression)))) @body) @class
(binding expression: (attrset_expression (binding_set
  (binding attrpath: (attrpath attr: (identifier) @name .) expression: (function_expression body: (_) @body)) @function)))
; These bindings can be used by their bare names, or by whatever imports the file.
[
  (let_expression (binding_set (binding attrpath: (attrpath . (identifier) @name .) expression: (function_expression body: (_) @body)) @function))
  (rec_attrset_expression (binding_set (binding attrpath: (attrpath . (identifier) @name .) expression: (function_expression body: (_) @body)) @function))]
([
  (let_expression (binding_set (binding attrpath: (attrpath . (identifier) @name .) expression: (_) @body) @function))
  (rec_attrset_expression (binding_set (binding attrpath: (attrpath . (identifier) @name .) expression: (_) @body) @function))]
  (#not-match? @body "^(import|(\\w+[.])*callPackage)\\s+[.]"))
(source_code [
  (attrset_expression (binding_set (binding attrpath: (attrpath . (identifier) @name .) expression: (function_expression body: (_) @body)) @function))
  (_ body: [
    (attrset_expression (binding_set (binding attrpath: (attrpath . (identifier) @name .) expression: (function_expression body: (_) @body)) @function))
    (_ body: [
      (attrset_expression (binding_set (binding attrpath: (attrpath . (identifier) @name .) expression: (function_expression body: (_) @body)) @function))
      (_ body: (attrset_expression (binding_set (binding attrpath: (attrpath . (identifier) @name .) expression: (function_expression body: (_) @body)) @function)))])])])
((binding attrpath: (attrpath attr: (identifier) @name .) expression: (function_expression body: (_) @body)) @function (#set! owner "?"))
(parenthesized_expression [(function_expression) (let_expression)] @scope)
(let_expression (binding_set (binding attrpath: (_) @decorator expression: (_) @_value))
  (#not-match? @_value "^(import|(\\w+[.])*callPackage)\\s+[.]") (#set! decorator "let"))

; A function may be applied to fewer arguments than it takes, so they are not counted.
(function_expression universal: (identifier) @name @optional)
(formal name: (identifier) @name) @optional
(source_code (function_expression [universal: (identifier) @name @bind formals: (formals (formal name: (identifier) @name) @bind)]))

; To use a binding is as much as to apply it.
(variable_expression name: (identifier) @name) @call
(select_expression attrpath: (attrpath attr: (identifier) @name)) @call
(inherit attrs: (_ (identifier) @name @call))
(inherit_from expression: (_) @receiver attrs: (_ (identifier) @name @call) (#not-match? @receiver "^import\\s+[.]"))
(inherit_from expression: (_) @_from attrs: (_ (identifier) @name @call) (#match? @_from "^import\\s+[.]"))

([
  (let_expression (binding_set (inherit_from expression: (_) @receiver attrs: (_ (identifier) @name @bind))))
  (rec_attrset_expression (binding_set (inherit_from expression: (_) @receiver attrs: (_ (identifier) @name @bind))))]
  (#not-match? @receiver "^import\\s+[.]"))

(binding
  attrpath: (attrpath attr: (identifier) @alias .)
  expression: [
    (apply_expression function: (_) @_loader argument: (path_expression) @module)
    (apply_expression function: (apply_expression function: (_) @_loader argument: (path_expression) @module))]
  (#match? @_loader "^(import|(\\w+[.])*callPackage)$")) @import
(inherit_from
  expression: [
    (apply_expression function: (_) @_loader argument: (path_expression) @module)
    (apply_expression function: (apply_expression function: (_) @_loader argument: (path_expression) @module))]
  attrs: (_ (identifier) @member)
  (#eq? @_loader "import")) @import
(parenthesized_expression [
    (apply_expression function: (_) @_loader argument: (path_expression) @module)
    (apply_expression function: (apply_expression function: (_) @_loader argument: (path_expression) @module))]
  (#match? @_loader "^(import|(\\w+[.])*callPackage)$")) @import
(binding attrpath: (_) @_key expression: (list_expression (path_expression) @module @import @alias) (#any-of? @_key "imports" "modules"))
