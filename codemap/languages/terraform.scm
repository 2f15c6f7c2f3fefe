; Each definition has the name by which it is referred to, as in `var.region` or `data.aws_ami.base`.
(config_file (body (block . (identifier) @_type . (string_lit (template_literal) @name) (block_start) @body) @function)
  (#eq? @_type "variable") (#set! owner "var"))
(config_file (body (block . (identifier) @owner . (string_lit (template_literal) @name) (block_start) @body) @function)
  (#eq? @owner "output"))
(block . (identifier) @_type (body (attribute (identifier) @name "=" @body) @function) (#eq? @_type "locals") (#set! owner "local"))
(config_file (body (block . (identifier) @owner . (string_lit (template_literal) @name) (block_start) @body) @class)
  (#eq? @owner "module"))
(block . (identifier) @_type . (string_lit (template_literal) @owner) . (string_lit (template_literal) @name) (block_start) @body
  (#eq? @_type "resource")) @class
(block . (identifier) @via . (string_lit (template_literal) @owner) . (string_lit (template_literal) @name) (block_start) @body
  (#any-of? @via "data" "ephemeral")) @class
; These take effect though nothing refers to them.
(config_file (body (block . (identifier) @decorator))
  (#any-of? @decorator "module" "output" "resource") (#set! decorator "Terraform"))

((variable_expr) @call . (get_attr (identifier) @name) (#not-any-of? @call "count" "data" "each" "ephemeral" "path" "self"))
((variable_expr) @call . (get_attr) . (get_attr (identifier) @name) (#any-of? @call "data" "ephemeral"))
; A module's outputs and variables are defined in the folder that is its `source`.
((variable_expr) @call . (get_attr) . [
    (get_attr (identifier) @name)
    (splat (_ . (get_attr (identifier) @name)))]
  (#eq? @call "module") (#set! via "source.output"))
((variable_expr) @call . (get_attr) . (index) . (get_attr (identifier) @name) (#eq? @call "module") (#set! via "source.output"))
(block . (identifier) @_type (body (attribute (identifier) @name @call))
  (#eq? @_type "module") (#not-any-of? @name "count" "depends_on" "for_each" "providers" "source" "version") (#set! via "source.var"))
; These blocks name what is gone.
(block . (identifier) @_type (body) @ignored (#any-of? @_type "moved" "removed"))

(block . (identifier) @_type (body (attribute (identifier) @alias (expression (literal_value (string_lit (template_literal) @module)))) @import)
  (#eq? @_type "module") (#eq? @alias "source"))
