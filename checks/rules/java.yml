input: >-
  \w*[rR]eq(uest)?\.(getParameter|getHeader|getQueryString|getPathInfo|getInputStream)\([^()]*\)(\.trim\(\))?|(?s:@(RequestParam|PathVariable|RequestHeader|QueryParam|PathParam)\b.*\bString \w+)
joiners: '(String\.format|Paths\.get|Path\.of|(?s:.*)"\.formatted)$'
assertion: '(?i)assert|expect|verify|\bfail\(|check|should|\bthrow\b'
test: {kind: method_declaration, has: {kind: modifiers, regex: '@(Parameterized)?Test\b'}}
test_name: 'void (\w+)\('
bindings: [variable_declarator, assignment_expression, formal_parameter]
utils:
  call: {any: [{kind: method_invocation}, {kind: object_creation_expression}]}
  built:
    any:
      - {kind: binary_expression, not: {inside: {kind: binary_expression}}}
      - {kind: method_invocation, has: {field: name, regex: '^format(ted)?$'}}
rules:
  - category: sql-injection
    keywords: select|insert|update|delete|where|\band\b|order by
    rule:
      matches: built
      regex: '(?is)^(String\.format\(\s*)?"+\s*((?-i:SELECT|select)\s.*\bfrom|insert\s+into|(?-i:UPDATE|update)\s.*\bset|delete\s+from|(?-i:WHERE|AND|ORDER BY))\s'
    value: match
    precise: with-input
    flags: class A { void find(@RequestParam String id) { db.executeQuery("SELECT * FROM users WHERE id = " + id); } }
    passes: class A { void find() { db.prepareStatement("SELECT * FROM " + TABLE + " WHERE id = ?"); } }
  - category: shell-injection
    keywords: exec|ProcessBuilder
    rule: {matches: call, regex: '^(Runtime\.getRuntime\(\)\s*|runtime|rt)\.exec\('}
    value: first
    precise: with-input
    flags: class A { void ping() { String host = request.getParameter("host"); Runtime.getRuntime().exec("ping " + host); } }
    passes: class A { void ping() { Runtime.getRuntime().exec("uptime"); } }
  - category: shell-injection
    keywords: ProcessBuilder
    rule: {matches: call, regex: '^new ProcessBuilder\(\s*"[\w/]*(sh|cmd)",\s*"[-/][cC]"'}
    value: last
    precise: with-input
    flags: class A { void ping() { new ProcessBuilder("sh", "-c", "ping " + request.getParameter("host")); } }
    passes: class A { void ping() { new ProcessBuilder("ping", request.getParameter("host")); } }
  - category: path-injection
    keywords: File|Path
    rule: {matches: call, regex: '^(new File(InputStream|OutputStream|Reader|Writer)?|Paths\.get|Path\.of)\('}
    value: last
    needs: input
    precise: with-input
    flags: class A { void get() { new File(root, request.getParameter("name")); } }
    passes: class A { void get() { new File(root, FilenameUtils.getName(request.getParameter("name"))); } }
  - category: template-injection
    keywords: evaluate|parseExpression
    rule: {matches: call, regex: '^(\w*([vV]elocity|[eE]ngine)\.evaluate|\w+\.parseExpression)\('}
    value: last
    precise: with-input
    flags: class A { void greet() { Velocity.evaluate(context, out, "page", request.getParameter("text")); } }
    passes: class A { void greet() { Velocity.evaluate(context, out, "page", "Hello $name"); } }
  - category: eval
    keywords: eval
    rule: {matches: call, regex: '^\w*([eE]ngine\.eval|[sS]hell\.evaluate)\('}
    value: first
    precise: with-input
    flags: class A { void sum() { engine.eval(request.getParameter("sum")); } }
    passes: class A { void sum() { engine.eval("1 + 1"); } }
  - category: unsafe-deserialisation
    keywords: ObjectInputStream|XMLDecoder
    rule: {kind: object_creation_expression, regex: '^new (ObjectInputStream|XMLDecoder)\('}
    value: first
    precise: with-input
    flags: class A { void load() { new ObjectInputStream(request.getInputStream()).readObject(); } }
    passes: class A { void load() { new DataInputStream(request.getInputStream()).readInt(); } }
  - category: tls-off
    keywords: Verifier|checkServerTrusted|Trust
    rule:
      any:
        - {kind: method_declaration, regex: '\bvoid checkServerTrusted\([^{]*\{\s*\}$'}
        - kind: argument_list
          regex: '^\((\(\w+, ?\w+\)\s*->\s*true|NoopHostnameVerifier\.INSTANCE|new NoopHostnameVerifier\(\))\)$'
          follows: {regex: '[hH]ostnameVerifier$'}
        - {kind: field_access, regex: '^(InsecureTrustManagerFactory|TrustAllStrategy)\.INSTANCE$'}
    precise: unless-optional
    flags: class A { void open() { link.setHostnameVerifier((host, session) -> true); } }
    passes: class A { void open() { link.setHostnameVerifier((host, session) -> pinned(host)); } }
  - category: weak-password-hash
    keywords: digest
    rule:
      matches: call
      regex: '(?i)^(DigestUtils\.(md5|sha)\w*|(\w+|MessageDigest\.getInstance\("[\w-]+"\))\.digest)\([^()]*passw(or)?d'
    flags: class A { void hash() { MessageDigest.getInstance("MD5").digest(password.getBytes()); } }
    passes: class A { void hash() { MessageDigest.getInstance("MD5").digest(body); } }
  - category: swallowed-error
    keywords: catch
    rule: {kind: catch_clause, has: {field: body, regex: '^\{\s*\}$'}, not: {regex: '\b(ignored?|expected|unused|_)\)'}}
    flags: class A { void store() { try { save(); } catch (IOException e) {} } }
    passes: class A { void store() { try { save(); } catch (IOException ignored) {} } }
  - category: test-skipped
    keywords: '@Disabled|@Ignore'
    rule: {any: [{kind: marker_annotation}, {kind: annotation}], regex: '^@(Disabled|Ignore)\b'}
    flags: class A { @Disabled @Test void pays() {} }
    passes: class A { @DisabledOnOs(WINDOWS) @Test void pays() {} }
