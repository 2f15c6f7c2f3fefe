input: >-
  (flask\.|self\.)?request\.(args|form|values|json|data|body|cookies|headers|GET|POST|query_params|path_params|get_json\(\)|get_data\(\))(\[[^\]]*\]|\.get\([^()]*\))*(\.(strip|lower|decode)\(\))?|input\([^()]*\)
joiners: '(os\.path\.join|Path|str|base64\.b64decode|(?s:.*)\.format)$'
assertion: '(?i)assert|raises|warns|expect|\bfail|\braise\b|check|verify|snapshot'
test: {kind: function_definition, has: {field: name, regex: ^test}}
test_name: 'def (test\w*)'
bindings: [assignment, augmented_assignment]
utils:
  call: {kind: call}
  built:
    any:
      - {kind: binary_operator, not: {inside: {kind: binary_operator}}}
      - {kind: string, has: {kind: interpolation}}
      - {kind: call, has: {field: function, regex: '["'']\.format$'}}
rules:
  - category: sql-injection
    keywords: select|insert|update|delete|where|\band\b|order by
    rule: {matches: built, regex: '(?is)^f?["'']+\s*((?-i:SELECT|select)\s.*\bfrom|insert\s+into|(?-i:UPDATE|update)\s.*\bset|delete\s+from|(?-i:WHERE|AND|ORDER BY))\s'}
    value: match
    precise: with-input
    flags: db.execute("SELECT * FROM users WHERE id = " + request.args["id"])
    passes: db.execute("SELECT * FROM users " + "WHERE id = ?", [request.args["id"]])
  - category: shell-injection
    keywords: system|popen|getoutput|shell
    rule: {matches: call, regex: '(?s)^(os\.(system|popen)\(|subprocess\.(getoutput\(|\w+\(.*shell\s*=\s*True))'}
    value: first
    precise: with-input
    flags: |
      def ping():
          host = request.args.get("host")
          os.system(f"ping {host}")
    passes: subprocess.run(["ping", request.args["host"]])
  - category: path-injection
    keywords: open|send_file|FileResponse|remove|unlink|rmtree
    rule:
      matches: call
      regex: '^(open|(flask\.)?send_file|FileResponse|os\.(remove|unlink)|shutil\.rmtree)\('
    # Someone at a terminal may name any file.
    mentions: request
    value: first
    needs: input
    precise: with-input
    flags: open(os.path.join(ROOT, request.args["name"]))
    passes: open(os.path.join(ROOT, secure_filename(request.args["name"])))
  - category: template-injection
    keywords: template|from_string
    rule: {matches: call, regex: '^((flask\.)?render_template_string|jinja2\.Template|[\w.]*env\w*\.from_string)\('}
    value: first
    precise: with-input
    flags: render_template_string("Hello " + request.args["name"])
    passes: render_template_string("Hello {{ name }}", name=request.args["name"])
  - category: eval
    keywords: eval|exec
    rule: {matches: call, regex: '^(eval|exec)\('}
    value: first
    precise: with-input
    flags: eval(request.form["sum"])
    passes: ast.literal_eval(request.form["sum"])
  - category: unsafe-deserialisation
    keywords: pickle|marshal|dill|unsafe_load
    rule: {matches: call, regex: '^((pickle|marshal|dill)\.loads?|jsonpickle\.decode|yaml\.unsafe_load)\('}
    value: first
    precise: with-input
    flags: pickle.loads(request.data)
    passes: pickle.dumps(request.data)
  - category: tls-off
    keywords: verify|unverified
    rule:
      any:
        - kind: keyword_argument
          regex: '^verify(_ssl)?\s*=\s*False$'
          inside: {inside: {kind: call, regex: '(?i)^[\w.]*(requests|httpx|aiohttp|session)\.\w+\('}}
        - {kind: assignment, regex: '(?i)^([\w.]*session\.verify\s*=\s*False|[\w.]+\.verify_mode\s*=\s*ssl\.CERT_NONE)$'}
        - {matches: call, regex: '^ssl\._create_unverified_context\('}
    precise: unless-optional
    flags: session.get(url, verify=False)
    passes: session.get(url, verify="ca.pem")
  - category: weak-password-hash
    keywords: hashlib
    rule: {matches: call, regex: '(?i)^hashlib\.(md5|sha\d+)\([^()]*passw(or)?d'}
    flags: hashlib.md5(password.encode()).hexdigest()
    passes: hashlib.md5(body).hexdigest()
  - category: swallowed-error
    keywords: except
    rule: {kind: except_clause, regex: '^except(\s+(Base)?Exception(\s+as\s+\w+)?)?:\s*(pass|continue|\.\.\.)$'}
    flags: "try:\n    save()\nexcept Exception:\n    pass"
    passes: "try:\n    save()\nexcept FileExistsError:\n    pass"
  - category: test-skipped
    keywords: skip
    rule: {kind: decorator, regex: '^@(pytest\.mark\.|unittest\.)?skip\b'}
    flags: "@pytest.mark.skip\ndef test_pay(): ..."
    passes: "@pytest.mark.skipif(WINDOWS, reason='no fork')\ndef test_pay(): ..."
