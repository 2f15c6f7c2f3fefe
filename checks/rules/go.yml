input: >-
  (r|req|request|c\.Request)\.(URL\.Query\(\)\.Get|(Post)?FormValue|(Post)?Form\.Get|PathValue|Header\.Get)\([^()]*\)|(c|ctx)\.(Query|DefaultQuery|Param|PostForm|QueryParam|FormValue|GetHeader)\("[^()]*\)|mux\.Vars\(\w+\)(\[[^\]]*\])?|chi\.URLParam\([^()]*\)
joiners: '(fmt\.Sprintf?|(file)?path\.(Join|Clean)|strings\.TrimSpace|string)$'
assertion: '(?i)assert|require|expect|\bt\.(Error|Fatal|Fail)|[(,]\s*t[,)]|panic|check|verify'
test: {kind: function_declaration, regex: '^func Test\w*\(\w+ \*testing\.T\)'}
test_name: 'func (Test\w*)'
bindings: [short_var_declaration, assignment_statement]
utils:
  call: {kind: call_expression}
  built:
    any:
      - {kind: binary_expression, not: {inside: {kind: binary_expression}}}
      - {kind: call_expression, regex: '^fmt\.Sprintf\('}
rules:
  - category: sql-injection
    keywords: select|insert|update|delete|where|\band\b|order by
    rule:
      matches: built
      regex: '(?is)^(fmt\.Sprintf\(\s*)?["`]\s*((?-i:SELECT|select)\s.*\bfrom|insert\s+into|(?-i:UPDATE|update)\s.*\bset|delete\s+from|(?-i:WHERE|AND|ORDER BY))\s'
    value: match
    precise: with-input
    flags: |
      func find() {
        id := r.URL.Query().Get("id")
        db.Query(fmt.Sprintf("SELECT * FROM users WHERE id = %s", id))
      }
    passes: func find() { db.Query("SELECT * FROM users WHERE id = $1", r.FormValue("id")) }
  - category: shell-injection
    keywords: exec\.Command
    rule: {matches: call, regex: '^exec\.Command(Context)?\((\w+,)?\s*"[\w/]*(sh|cmd)",\s*"[-/][cC]"'}
    value: last
    precise: with-input
    flags: func ping() { exec.Command("sh", "-c", "ping "+r.FormValue("host")).Run() }
    passes: func ping() { exec.Command("ping", r.FormValue("host")).Run() }
  - category: path-injection
    keywords: os\.|ioutil\.|\.File\(
    rule: {matches: call, regex: '^((os|ioutil)\.(Open|OpenFile|Create|ReadFile|WriteFile|Remove|RemoveAll)|c\.File)\('}
    value: first
    needs: input
    precise: with-input
    flags: func get() { os.ReadFile(filepath.Join(root, c.Query("name"))) }
    passes: func get() { os.ReadFile(filepath.Join(root, filepath.Base(c.Query("name")))) }
  - category: template-injection
    keywords: \.Parse\(
    rule: {matches: call, has: {field: function, regex: '(?s)^template\.New\(.*\.Parse$'}}
    value: first
    needs: input
    precise: with-input
    flags: func greet() { template.New("page").Parse("Hello " + r.FormValue("name")) }
    passes: func greet() { template.New("page").Parse(page) }
  - category: eval
    keywords: RunString|DoString|\.Eval\(
    rule: {matches: call, regex: '^\w+\.(RunString|DoString|Eval)\('}
    value: first
    needs: input
    flags: func sum() { vm.RunString(r.FormValue("sum")) }
    passes: func sum() { vm.RunString(script) }
  - category: unsafe-deserialisation
    keywords: gob\.
    rule: {matches: call, regex: '^gob\.NewDecoder\((r|req|c\.Request)\.Body\)$'}
    flags: func load() { gob.NewDecoder(r.Body).Decode(&order) }
    passes: func load() { gob.NewDecoder(file).Decode(&order) }
  - category: tls-off
    keywords: InsecureSkipVerify
    rule:
      any: [{kind: keyed_element}, {kind: assignment_statement}]
      regex: '^[\w.]*InsecureSkipVerify\s*[:=]\s*true$'
      not: {inside: {kind: literal_value, regex: Verify(PeerCertificate|Connection)}}
    precise: unless-optional
    flags: "var config = &tls.Config{InsecureSkipVerify: true}"
    passes: "var config = &tls.Config{InsecureSkipVerify: true, VerifyConnection: pinned}"
  - category: weak-password-hash
    keywords: \.Sum
    rule: {matches: call, regex: '(?i)^(md5|sha\d+)\.Sum\d*\(.*passw(or)?d'}
    flags: func hash() { sum := md5.Sum([]byte(password)) }
    passes: func hash() { sum := md5.Sum([]byte(body)) }
  - category: swallowed-error
    keywords: err
    rule:
      any:
        - {kind: if_statement, regex: '^if [^\n]*\berr != nil \{\s*\}$'}
        - {kind: assignment_statement, regex: '^_ = err$'}
    flags: func store() { if err := save(); err != nil {} }
    passes: func store() { if err := save(); err != nil { return } }
  - category: test-skipped
    keywords: \.Skip
    rule: {matches: call, regex: '^t\.Skip(f|Now)?\(', not: {inside: {kind: if_statement, stopBy: end}}}
    flags: func TestPay(t *testing.T) { t.Skip("flaky") }
    passes: func TestPay(t *testing.T) { if testing.Short() { t.Skip("slow") } }
  - category: test-focused
    keywords: FIt|FDescribe|FContext
    rule: {matches: call, regex: '^(FIt|FDescribe|FContext)\("'}
    value: header
    precise: always
    flags: var _ = FDescribe("payments", func() {})
    passes: var _ = Describe("payments", func() {})
