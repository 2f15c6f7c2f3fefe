"""Setting up coding agents, always in a scratch home."""

import json
import os
import sys
import tomllib

import pytest

from tests.tester import MAIN

ALL = ["claude", "cursor", "vscode", "codex", "gemini", "opencode"]
SECRET = "sk-ant-" + "api03-Zq7Lw2Xn9Rb4Tc6Vd8"
LAUNCHER = [sys.executable, str(MAIN)]
FILES = {".vscode/mcp.json": "vscode", ".codex/config.toml": "codex", "opencode.jsonc": "opencode"}


@pytest.fixture
def home(tmp_path, monkeypatch):
    (home := tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(home))
    for variable in ("XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(variable, raising=False)
    return home


@pytest.fixture
def mcp(tercet, checkout, home):
    return lambda *arguments, **env: tercet("mcp", *arguments, cwd=checkout.path, **env)


def test_each_client_gets_its_own_spelling_and_no_key_and_then_loses_it_without_a_trace(mcp, checkout):
    before = sorted(os.listdir(checkout.path))  # noqa: PTH208
    assert mcp("install", *ALL, ANTHROPIC_API_KEY=SECRET).out.count("added to") == 6

    def read(name):
        return (tomllib.loads if name.endswith(".toml") else json.loads)((checkout.path / name).read_text())

    plain = {"command": sys.executable, "args": [str(MAIN), "mcp"]}
    editor = plain | {"type": "stdio", "args": [str(MAIN), "mcp", "--repo", "${workspaceFolder}"]}
    assert read(".mcp.json") == {"mcpServers": {"tercet": plain | {"type": "stdio"}}}
    assert read(".cursor/mcp.json") == {"mcpServers": {"tercet": editor}}
    assert read(".vscode/mcp.json") == {"servers": {"tercet": editor}}
    assert read(".codex/config.toml") == {"mcp_servers": {"tercet": plain}}
    assert read(".gemini/settings.json") == {"mcpServers": {"tercet": plain}}
    assert read("opencode.json") == {"mcp": {"tercet": {"type": "local", "command": [*LAUNCHER, "mcp"]}}}
    assert mcp("install").out.count("already in") == 6
    assert mcp("uninstall").out.count("removed from") == 6
    assert "with --user" in mcp("uninstall").err
    assert sorted(os.listdir(checkout.path)) == before  # noqa: PTH208


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".vscode/mcp.json", ""),
        (".vscode/mcp.json", "\ufeff// nothing yet"),
        (".vscode/mcp.json", "{}"),
        (".vscode/mcp.json", '{\n  "servers": {}\n}\n'),
        (".vscode/mcp.json", '{"servers": {"a": {"n": -1e3}}, "inputs": [null]}'),
        (".vscode/mcp.json", '\ufeff{\r\n\t"servers": { // é\r\n\t\t"a": {"url": "http://x"} // mine\r\n\t}\r\n}'),
        ("opencode.jsonc", '/* top */ {\n    "mcp": {\n        "a": {},\n        // "b": {},\n    },\n}\n'),
        (".codex/config.toml", 'model = "o3" # mine'),
        (".codex/config.toml", '\ufeff[mcp_servers.a]\r\nnote = """\r\n[mcp_servers.tercet]\r\n"""\r\n\r\n[tui]\r\n'),
    ],
)
def test_a_file_only_gains_the_entry_and_is_given_back_byte_for_byte(mcp, checkout, name, content):
    checkout.write({name: content})
    assert mcp("install", FILES[name]).code == 0
    installed = (checkout.path / name).read_bytes().decode()
    remaining = iter(installed)
    assert all(character in remaining for character in content)
    assert installed.count("\r\n") == (installed.count("\n") if "\r\n" in content else 0)
    assert "already in" in mcp("install", FILES[name]).out
    assert mcp("uninstall", FILES[name]).code == 0
    assert (checkout.path / name).read_bytes() == content.encode()


@pytest.mark.parametrize(
    ("name", "before", "entry", "after"),
    [
        (
            ".vscode/mcp.json",
            '{"servers": { // mine',
            '\n "tercet": {"command": "tercet", "args": ["mcp"]},',
            '\n"a": 1}}',
        ),
        ("opencode.jsonc", '{"mcp": {"a": 1', ', "tercet": {"command": ["tercet", "mcp"]}', "}}"),
        (
            ".codex/config.toml",
            "a = 1\n",
            '\n[mcp_servers."tercet"]\ncommand = "tercet"\nargs = [\n"mcp"]\n',
            "# b\n[b]",
        ),
        (".codex/config.toml", "[mcp_servers]\n", 'tercet = {command = "tercet", args = ["mcp"]}\n', "a.b = 1\n"),
    ],
)
def test_an_entry_written_by_hand_is_removed_and_its_neighbours_stay(mcp, checkout, name, before, entry, after):
    checkout.write({name: before + entry + after})
    assert mcp("uninstall").code == 0
    assert (checkout.path / name).read_text() == before + after


@pytest.mark.parametrize(
    ("name", "template"),
    [
        (".vscode/mcp.json", '{"servers": {"tercet": {"command": %s, "args": %s, /* mine */ "env": {"K": "%s"}}}}'),
        (".codex/config.toml", '[mcp_servers.tercet]\ncommand = %s # mine\nargs = %s\nenv.K = "%s"\n'),
    ],
)
def test_what_the_user_added_outlives_a_move_and_is_neither_shown_nor_deleted_unasked(mcp, checkout, name, template):
    def written(program, *script):
        return template % (json.dumps(program), json.dumps([*script, "mcp", "--budget", "1"]), SECRET)

    checkout.write({name: written("/old/bin/tercet")})
    dry = mcp("install", FILES[name], "--dry-run")
    assert "would run this Tercet" in dry.out
    assert (checkout.path / name).read_text() == written("/old/bin/tercet")
    assert mcp("install", FILES[name]).code == 0
    refused = mcp("uninstall", FILES[name])
    assert (refused.code, (checkout.path / name).read_text()) == (2, written(*LAUNCHER))
    assert "your own command line and `env`. To delete it all, add --force" in refused.err
    assert SECRET not in dry.out + dry.err + refused.out + refused.err
    assert mcp("uninstall", "--force").code == 0
    assert "tercet" not in (checkout.path / name).read_text()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (".vscode/mcp.json", f'{{\n"key": "{SECRET}"\n"servers": {{}}}}', "not valid JSON near line"),
        (".vscode/mcp.json", "{servers: {}}", "not valid JSON near line 1"),
        (".vscode/mcp.json", "[]", "one JSON object"),
        (".vscode/mcp.json", '{"servers": []}', "`servers` does not hold keys"),
        (".vscode/mcp.json", "{}".encode("utf-16"), "not UTF-8"),
        (".vscode/mcp.json", '{"servers": {"tercet": {"command": "docker", "args": []}}}', "starts something else"),
        (".codex/config.toml", f"\nkey = {SECRET}\n", "not valid TOML near line 2"),
        (".codex/config.toml", "mcp_servers = {a = {}}\n", "written inline"),
    ],
)
def test_a_file_that_cannot_be_edited_is_left_alone_and_the_other_clients_go_on(mcp, checkout, name, content, cause):
    checkout.write({name: content})
    before = (checkout.path / name).read_bytes()
    result = mcp("install", FILES[name], "claude")
    assert (result.code, (checkout.path / name).read_bytes()) == (2, before)
    assert cause in result.err
    assert SECRET not in result.err
    assert "Claude Code: added" in result.out


def test_the_users_own_settings_keep_their_link_and_permissions(mcp, home):
    (real := home / "dotfiles.json").write_text(content := f'{{"token": "{SECRET}"}}')
    real.chmod(0o600)
    (link := home / ".claude.json").symlink_to(real)
    dry = mcp("install", "Claude-Code", "codex", "--user", "--dry-run")
    assert "[mcp_servers.tercet]" in dry.out
    assert SECRET not in dry.out
    assert (sorted(home.iterdir()), real.read_text()) == ([link, real], content)

    assert mcp("install", "claude", "codex", "--user", CODEX_HOME=home / "elsewhere").code == 0
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert list(json.loads(real.read_text())) == ["token", "mcpServers"]
    assert (home / "elsewhere/config.toml").exists()


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["install", "emacs"], "Name claude, cursor"),
        (["install", "--user", "--repo", "."], "only one of them"),
        (["--budget", "1", "install"], "Put its own after it"),
    ],
)
def test_bad_usage_names_its_cure(mcp, arguments, cure):
    result = mcp(*arguments)
    assert result.code == 2
    assert cure in result.err
