# What Tercet says about each kind of fault. `ruff` lists the ruff rules that report the same thing.
sql-injection:
  title: SQL built from strings
  message: A value placed in the query's text can change the query. Pass values as parameters.
  ruff: [S608, S610, S611]
shell-injection:
  title: Shell command built at run time
  message: A shell runs this string, so any input in it can run commands. Pass a list of arguments, without a shell.
  ruff: [S602, S605]
path-injection:
  title: File path taken from the request
  message: A value with `../` reaches any file. Resolve the path, and check that it stays inside its folder.
template-injection:
  title: Template built at run time
  message: Input in a template's source runs as template code. Keep the template fixed, and pass values to it.
eval:
  title: Text run as code
  message: Whoever controls this text can run any code. Parse it as data instead.
  ruff: [S102, S307]
unsafe-deserialisation:
  title: Unsafe deserialisation
  message: Loading untrusted data this way can run code. Use a format like JSON, with fixed types.
  ruff: [S301, S302, S506]
tls-off:
  title: Certificate check turned off
  message: Anyone on the network path can pose as the server. Keep the check on, with a CA bundle if needed.
  ruff: [S501, S323]
weak-password-hash:
  title: Password hashed with a fast hash
  message: Leaked hashes can be guessed at billions a second. Use Argon2, scrypt or bcrypt.
  ruff: [S303, S324]
swallowed-error:
  specialist: quality
  title: Error swallowed
  message: A failure here leaves no trace. Handle it, pass it on, or say in a comment why it is safe to ignore.
test-skipped:
  specialist: tests
  title: Test skipped
  message: This test no longer runs, so it guards nothing. Fix it, or skip it only under a stated condition.
test-focused:
  specialist: tests
  title: Test focused
  message: The runner now skips the tests around this one, and still passes. Take the focus off.
test-deleted:
  specialist: tests
  title: Test deleted
  message: Nothing in this change takes its place, and the code that it tested seems to stay. Keep it or replace it.
test-without-assertion:
  specialist: tests
  title: Test asserts nothing
  message: It passes whatever the code returns. Assert on the result.
destructive-migration:
  specialist: quality
  title: Migration destroys data
  message: A rollback cannot bring this data back, and running code may still read it. Retire its uses and copy it first.
