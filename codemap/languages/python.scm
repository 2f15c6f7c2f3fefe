(function_definition name: (identifier) @name return_type: (_)? @type body: (_) @body) @function
(class_definition name: (identifier) @name body: (_) @body) @class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(decorator (_) @decorator)
(return_statement [(identifier) (attribute) (call) (await) (subscript) (boolean_operator) (conditional_expression)] @returned)
(yield [(identifier) (attribute) (call)] @returned (#set! then "[stream]"))

(parameters (identifier) @name @required)
(lambda_parameters (identifier) @name @required)
(typed_parameter . (identifier) @name type: (_) @type) @required
(default_parameter name: (identifier) @name) @optional
(typed_default_parameter name: (identifier) @name type: (_) @type) @optional
(parameters [(list_splat_pattern) (typed_parameter (list_splat_pattern))] @rest)
(parameters [(dictionary_splat_pattern) (typed_parameter (dictionary_splat_pattern))] @rest_keywords)
(keyword_separator) @keywords_only

(call function: [(identifier) @name (attribute attribute: (identifier) @name)] arguments: (argument_list)? @arguments) @call
(argument_list (keyword_argument name: (identifier) @keyword)) @arguments
[(list_splat) (dictionary_splat)] @spread
(decorator [(identifier) @name (attribute attribute: (identifier) @name)] @use)

(assignment left: [(identifier) (attribute)] @name type: (_)? @type right: (_)? @value) @bind
(assignment left: (identifier) @name right: (call arguments: (argument_list . (string) . (keyword_argument name: (_) @_key value: (_) @type) .)) (#eq? @_key "bound")) @bind @generic
(module (expression_statement (assignment left: (identifier) @name right: [(subscript) (binary_operator operator: "|")] @type) @bind @other_name (#match? @name "^_?[A-Z].*[a-z]")))
(assignment left: (identifier) @name type: (_) @_mark right: (_) @type (#match? @_mark "TypeAlias$")) @bind @other_name
(type_alias_statement . (type [(identifier) @name (generic_type (identifier) @name)]) (type) @type) @bind @other_name
(with_item (as_pattern . (_) @value alias: (as_pattern_target (identifier) @name)) (#set! then "[with]")) @bind
(named_expression name: (_) @name value: (_) @value) @bind
(except_clause (as_pattern . (_) @type alias: (as_pattern_target (identifier) @name)) @bind)
(for_statement left: (identifier) @name @bind right: (_) @value (#set! then "[each]"))
(for_in_clause left: (identifier) @name @bind right: (_) @value (#set! then "[each]"))
(for_statement left: [(pattern_list (identifier) @name @bind) (tuple_pattern (identifier) @name @bind)] right: (_) @value (#set! then "[each].[#]"))
(for_in_clause left: [(pattern_list (identifier) @name @bind) (tuple_pattern (identifier) @name @bind)] right: (_) @value (#set! then "[each].[#]"))
(assignment left: (pattern_list [(identifier) (attribute)] @name @bind) right: (_) @value (#set! then "[#]"))
(as_pattern_target (tuple (identifier) @name @bind))
(case_pattern (dotted_name . (identifier) @name @bind .))
(keyword_pattern (dotted_name . (identifier) @name @bind .))
(typed_parameter (list_splat_pattern (identifier) @name @bind) type: (_) @type (#set! then "[list]"))
(typed_parameter (dictionary_splat_pattern (identifier) @name @bind) type: (_) @type (#set! then "[named]"))
(tuple_pattern (identifier) @name @bind)
(list_pattern (identifier) @name @bind)
(list_splat_pattern (identifier) @name @bind)
(dictionary_splat_pattern (identifier) @name @bind)

(if_statement condition: (call function: (identifier) @_test arguments: (argument_list . (identifier) @name . [(identifier) (attribute)] @type)) consequence: (block) @within @bind (#eq? @_test "isinstance") (#set! owner "[narrowed]"))
(elif_clause condition: (call function: (identifier) @_test arguments: (argument_list . (identifier) @name . [(identifier) (attribute)] @type)) consequence: (block) @within @bind (#eq? @_test "isinstance") (#set! owner "[narrowed]"))
(call function: (identifier) @_test arguments: (argument_list . (identifier) @name . (_) @type) (#eq? @_test "isinstance") (#set! owner "[narrowed]")) @bind

(list . (call) @value (#set! then "[list]")) @expression
(list_comprehension body: [(identifier) (attribute) (call)] @value (#set! then "[list]")) @expression
(boolean_operator operator: "or" right: (_) @value) @expression
(boolean_operator left: (_) @value operator: "or") @expression
(conditional_expression . (_) @value) @expression
(conditional_expression (_) @value .) @expression

(import_statement name: (dotted_name) @module @first) @import
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module name: (dotted_name) @member) @import
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @member alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module (wildcard_import) @all) @import
