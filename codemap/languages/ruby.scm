(call
  !receiver method: (identifier) @_verb arguments: (argument_list . (string) @name) block: (_) @body
  (#any-of? @_verb "it" "specify" "example" "scenario" "test" "should")) @test
(call !receiver method: (identifier) @name !arguments block: (_) @body (#any-of? @name "it" "specify")) @test

(method name: (_) @name body: (_)? @body) @function
(singleton_method name: (_) @name body: (_)? @body) @function
(class name: [(constant) @name (scope_resolution name: (_) @name)] body: (_)? @body) @class
; A module with no code of its own is only a namespace.
(module name: [(constant) @name (scope_resolution name: (_) @name)] body: (body_statement [(method) (singleton_method) (singleton_class)]) @body) @class
[(block) (do_block)] @scope
(module name: (_) @name @scope)
(class name: (scope_resolution scope: (_) @name @scope))
(superclass [(constant) (scope_resolution)] @base)
(body_statement (call !receiver method: (_) @_verb arguments: (argument_list [(constant) (scope_resolution)] @base))
  (#any-of? @_verb "include" "prepend" "extend"))

(method_parameters (identifier) @name @required)
(method_parameters (optional_parameter name: (_) @name) @optional)
(method_parameters (keyword_parameter name: (_) @name !value) @required)
(method_parameters (keyword_parameter name: (_) @name value: (_)) @optional)
(method_parameters ["(" ","] @keywords_only . (keyword_parameter))
(method_parameters [(splat_parameter) (forward_parameter)] @rest)
(method_parameters (hash_splat_parameter) @rest_keywords)

(call method: (identifier) @name arguments: (_)? @arguments) @call
(call receiver: [(constant) @name (scope_resolution name: (_) @name)] method: (_) @_new arguments: (_)? @arguments (#eq? @_new "new")) @call
; A bare name is a call unless it is a variable.
[
  (body_statement (identifier) @name @call)
  (then (identifier) @name @call)
  (argument_list (identifier) @name @call)
  (call receiver: (identifier) @name @call)
  (assignment right: (identifier) @name @call)
  (binary (identifier) @name @call)
  (unary (identifier) @name @call)
  (interpolation (identifier) @name @call)]
(_ condition: (identifier) @name @call)
; Pairs may be keywords or one hash, so they cannot be counted.
(argument_list [(pair) (splat_argument) (hash_splat_argument) (block_argument) (forward_argument)] @spread) @arguments

(assignment left: (identifier) @name right: (_) @value) @bind
(operator_assignment left: (identifier) @name right: (_) @value) @bind
(assignment left: (instance_variable) @name right: (_) @value) @bind @field
(operator_assignment left: (instance_variable) @name right: (_) @value) @bind @field
[
  (block_parameters (identifier) @name @bind)
  (lambda_parameters (identifier) @name @bind)
  (destructured_parameter (identifier) @name @bind)
  (left_assignment_list (identifier) @name @bind)
  (exception_variable (identifier) @name @bind)]
(call
  !receiver method: (_) @_verb arguments: (argument_list . (simple_symbol) @name) block: (_ body: (_ (_) @value .))
  (#any-of? @_verb "let" "let!" "subject")) @bind

(call !receiver method: (_) @_verb arguments: (argument_list . (string) @module) (#any-of? @_verb "require" "require_relative")) @import @all
