# Also for TypeScript and TSX.
input: >-
  (req|request|ctx(\.request)?)\.(query|params|body|headers|cookies)(\??\.\w+|\[[^\]]*\])*(\.(trim|toString|toLowerCase)\(\))?|c\.req\.(query|param|header)\([^()]*\)|[\w.]*searchParams\.get\([^()]*\)|(window\.)?location\.(hash|search)(\.\w+\(\d\))?
joiners: '((path\.)?(join|resolve)|String|decodeURIComponent|util\.format)$'
assertion: '(?i)assert|expect|should|\bt\.\w+\(|\bthrow\b|\bdone\b|check|verify|snapshot'
test: {kind: call_expression, has: {field: function, regex: '^(it|test)(\.(only|skip))?$'}}
test_name: '\b(?:it|test)(?:\.only|\.skip)?\(\s*[''"`](.+?)[''"`]\s*(?:,|$)'
bindings: [variable_declarator, assignment_expression, augmented_assignment_expression, assignment_pattern]
utils:
  call: {any: [{kind: call_expression}, {kind: new_expression}]}
  built:
    any:
      - {kind: binary_expression, not: {inside: {kind: binary_expression}}}
      # A tagged template, such as sql`...`, passes its values as parameters.
      - {kind: template_string, has: {kind: template_substitution}, not: {inside: {kind: call_expression}}}
rules:
  - category: sql-injection
    keywords: select|insert|update|delete|where|\band\b|order by
    rule: {matches: built, regex: '(?is)^["''`]\s*((?-i:SELECT|select)\s.*\bfrom|insert\s+into|(?-i:UPDATE|update)\s.*\bset|delete\s+from|(?-i:WHERE|AND|ORDER BY))\s'}
    value: match
    precise: with-input
    flags: |
      function find(req) {
        const { id } = req.params
        return db.query(`SELECT * FROM users WHERE id = ${id}`)
      }
    passes: db.query(sql`SELECT * FROM users WHERE id = ${req.params.id}`)
  - category: shell-injection
    keywords: exec
    rule: {matches: call, regex: '^((cp|child_?[pP]rocess|shell|require\(.(node:)?child_process.\))\.)?exec(Sync|Async)?\('}
    value: first
    precise: with-input
    flags: exec("ping " + req.query.host)
    passes: /\d+/.exec(req.query.host)
  - category: path-injection
    keywords: file|stream|unlink|download
    rule:
      matches: call
      regex: '^((fs\.(promises\.)?)?((read|write)File|create(Read|Write)Stream|unlink)(Sync)?|res\.(sendFile|download))\('
      not: {regex: '\{[^{}]*\broot\b\s*[:,}]'}
    value: first
    needs: input
    precise: with-input
    flags: fs.readFileSync(path.join(root, req.query.name))
    passes: "res.sendFile(req.params.name, { root: folder })"
  - category: template-injection
    keywords: render|compile|template
    rule: {matches: call, regex: '^((ejs|pug|[hH]andlebars)\.(render|compile)|nunjucks\.renderString|_\.template)\('}
    value: first
    precise: with-input
    flags: ejs.render("Hello " + req.query.name)
    passes: ejs.render("Hello <%= name %>", req.query)
  - category: eval
    keywords: eval|runIn
    rule: {matches: call, regex: '^(eval|vm\.runIn\w*Context)\('}
    value: first
    precise: with-input
    flags: eval(req.body.sum)
    passes: eval("1 + 1")
  - category: eval
    keywords: Function\(
    rule: {matches: call, regex: '^(new )?Function\('}
    value: last
    precise: with-input
    flags: new Function("a", req.body.code)
    passes: new Function("return this")
  - category: unsafe-deserialisation
    keywords: unserialize
    rule: {matches: call, regex: '^(\w*[sS]erialize\.)?unserialize\('}
    value: first
    precise: with-input
    flags: serialize.unserialize(req.cookies.profile)
    passes: JSON.parse(req.cookies.profile)
  - category: tls-off
    keywords: unauthorized|strictSSL
    rule:
      any:
        - {kind: pair, regex: '^["'']?(rejectUnauthorized|strictSSL)["'']?\s*:\s*false$'}
        - {kind: assignment_expression, regex: 'NODE_TLS_REJECT_UNAUTHORIZED\W*=\s*["'']?0["'']?$'}
    precise: unless-optional
    flags: "new https.Agent({ rejectUnauthorized: false })"
    passes: "new https.Agent({ rejectUnauthorized: true })"
  - category: weak-password-hash
    keywords: createHash|md5|sha1
    rule: {matches: call, regex: '(?i)^((crypto\.)?createHash\(.(md5|sha\d+).\)\s*\.update|md5|sha1)\([^()]*passw(or)?d'}
    flags: crypto.createHash("md5").update(password).digest("hex")
    passes: crypto.createHash("md5").update(body).digest("hex")
  - category: swallowed-error
    keywords: catch
    rule:
      any:
        - {kind: catch_clause, has: {field: body, regex: '^\{\s*\}$'}}
        - {kind: arguments, regex: '^\(\(?\w*\)?\s*=>\s*\{\s*\}\)$', follows: {regex: '\.catch$'}}
    flags: try { save() } catch (error) {}
    passes: try { save() } catch (error) { /* The cache is optional. */ }
  - category: test-skipped
    keywords: \.skip|xit|xtest|xdescribe
    rule: {kind: call_expression, regex: '^((it|test|describe)\.skip|xit|xtest|xdescribe)\(\s*["''`]'}
    value: header
    flags: it.skip("pays", () => {})
    passes: test.skip(isWindows, "no fork")
  - category: test-focused
    keywords: \.only|fit\(|fdescribe
    rule: {kind: call_expression, regex: '^((it|test|describe|context|suite)(\.\w+)?\.only[.(]|(fit|fdescribe)\(\s*["''`][^\n]*(=>|function))'}
    value: header
    precise: always
    flags: it.only("pays", () => {})
    passes: it("pays only once", () => fit(curve))
