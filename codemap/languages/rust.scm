(function_item name: (_) @name return_type: (_)? @type body: (_) @body) @function
(function_signature_item name: (_) @name return_type: (_)? @type) @function
(struct_item name: (_) @name body: (field_declaration_list)? @body) @class
(enum_item name: (_) @name body: (_) @body) @class
(union_item name: (_) @name body: (_) @body) @class
(trait_item name: (_) @name body: (_) @body) @class
(impl_item type: (_) @name @owner body: (_) @body) @scope
(mod_item name: (_) @name body: (_) @body) @scope
(closure_expression) @scope
(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
((attribute_item (attribute) @decorator) (#not-match? @decorator "^(derive|serde|doc|allow|inline)"))

(function_item parameters: (parameters (parameter pattern: (_) @name type: (_) @type) @required))
(function_signature_item parameters: (parameters (parameter pattern: (_) @name type: (_) @type) @required))

(call_expression
  function: [
    (identifier) @name
    (field_expression field: (field_identifier) @name)
    (scoped_identifier name: (identifier) @name)
    (generic_function function: [(identifier) @name (field_expression field: (_) @name) (scoped_identifier name: (_) @name)])]
  arguments: (_) @arguments) @call
(struct_expression name: [(type_identifier) @name (scoped_type_identifier name: (_) @name)]) @call
(arguments (scoped_identifier name: (identifier) @name) @use)

; The arguments of a macro are only tokens, so calls in them are known by their shape.
(token_tree ["(" "[" "," "&" "!" "==" "!="] . (identifier) @name @call . (token_tree "(") @_list
  (#match? @_list "^[(]"))
(token_tree ["(" "[" "," "&" "!" "==" "!="] . [(identifier) (self)] @call . ["." "::"] . (identifier) @name . (token_tree) @_list
  (#match? @_list "^[(]"))
(token_tree ["(" "[" "," "&" "!" "==" "!="] . [(identifier) (self)] @call . ["." "::"] . (identifier) . ["." "::"] . (identifier) @name . (token_tree) @_list
  (#match? @_list "^[(]"))
(token_tree (token_tree) @call . "." . (identifier) @name . (token_tree) @_list
  (#match? @_list "^[(]"))

(let_declaration pattern: (identifier) @name type: (_)? @type value: (_)? @value) @bind
(const_item name: (_) @name type: (_) @type) @bind
(static_item name: (_) @name type: (_) @type) @bind
(field_declaration name: (_) @name type: (_) @type) @bind @field
(closure_parameters (parameter pattern: (identifier) @name type: (_) @type) @bind)
(for_expression pattern: (identifier) @name @bind)
(tuple_struct_pattern type: (_) (identifier) @name @bind (#match? @name "^[a-z_]"))
(field_pattern [name: (shorthand_field_identifier) pattern: (identifier)] @name @bind)
([
  (closure_parameters (identifier) @name @bind)
  (match_pattern . (identifier) @name @bind)
  (tuple_pattern (identifier) @name @bind)
  (slice_pattern (identifier) @name @bind)
  (reference_pattern (identifier) @name @bind)
  (ref_pattern (identifier) @name @bind)
  (mut_pattern (identifier) @name @bind)]
  (#match? @name "^[a-z_]"))

((mod_item name: (_) @member !body) @import (#set! module "self"))
(use_declaration argument: [
  (identifier) @module
  (scoped_identifier path: (_) @module name: (_) @member)
  (use_as_clause path: [(identifier) @module (scoped_identifier path: (_) @module name: (_) @member)] alias: (_) @alias)
  (use_wildcard (_) @module) @all]) @import
(use_declaration argument: (scoped_use_list path: (_) @module list: (use_list [
  (self)
  (identifier) @member
  (scoped_identifier path: (_) @submodule name: (_) @member)
  (use_as_clause path: [(identifier) @member (scoped_identifier path: (_) @submodule name: (_) @member)] alias: (_) @alias)
  (use_wildcard (_) @submodule) @all
  (scoped_use_list path: (_) @submodule list: (use_list [
    (self)
    (identifier) @member
    (use_as_clause path: (identifier) @member alias: (_) @alias)]))]))) @import

; A path may start at `crate` or `super` with no `use`.
(call_expression function: (scoped_identifier path: [
  [(crate) (super)] @module
  (scoped_identifier path: [[(crate) (super)] @module (scoped_identifier path: [(crate) (super)] @module)])])) @import
