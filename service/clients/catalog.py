"""Where each MCP client keeps its servers, and how it spells one."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_config_path

OPEN_FOLDER = ("--repo", "${workspaceFolder}")
"""An editor may start a server in the home folder, but fills this variable in."""


class Client(NamedTuple):
    title: str
    program: str
    project_file: str
    user_file: Path
    table: str = "mcpServers"
    """The key under which its servers are listed."""
    transport: str = "stdio"
    """An entry's `type`, if it has one."""
    options: tuple[str, ...] = ()
    """For `tercet mcp`."""
    joins_arguments: bool = False
    """Whether `command` is a list that holds the arguments too."""
    other_suffix: str = ""
    """A file with this suffix is used if it exists."""

    def file(self, project: Path | None) -> Path:
        """The settings of a project, or else of the user."""
        usual = project / self.project_file if project else self.user_file
        other = usual.with_suffix(self.other_suffix or usual.suffix)
        return other if os.path.lexists(other) else usual

    def is_present(self, project: Path | None) -> bool:
        """Whether there is a sign that this client is in use."""
        own_folders = {self.user_file.parent} - {Path.home()}
        signs = self.file(project), self.file(None), *own_folders
        return bool(shutil.which(self.program)) or any(map(os.path.lexists, signs))

    def entry(self, launcher: Sequence[str]) -> dict[str, object]:
        transport: dict[str, object] = {"type": self.transport} if self.transport else {}
        return transport | self.spell([*launcher, "mcp", *self.options])

    def spell(self, words: Sequence[str]) -> dict[str, object]:
        """The keys of an entry that hold a command line."""
        return {"command": [*words]} if self.joins_arguments else {"command": words[0], "args": [*words[1:]]}

    def command_line(self, entry: Mapping[str, object]) -> list[str]:
        """What an entry runs. Empty if that is not a list of words."""
        rest = entry.get("command" if self.joins_arguments else "args")
        words = [*([] if self.joins_arguments else [entry.get("command")]), *rest] if isinstance(rest, list) else []
        return [*map(str, words)] if all(isinstance(word, str) for word in words) else []


def clients() -> dict[str, Client]:
    """The clients, by the names that `tercet mcp install` takes."""
    home = Path.home()
    claude = _folder("CLAUDE_CONFIG_DIR", home) / ".claude.json"
    vscode = user_config_path("Code", appauthor=False, roaming=True) / "User/mcp.json"
    codex = _folder("CODEX_HOME", home / ".codex") / "config.toml"
    gemini = _folder("GEMINI_CLI_HOME", home) / ".gemini/settings.json"
    opencode = _folder("XDG_CONFIG_HOME", home / ".config") / "opencode/opencode.json"
    return {
        "claude": Client("Claude Code", "claude", ".mcp.json", claude),
        "cursor": Client("Cursor", "cursor", ".cursor/mcp.json", home / ".cursor/mcp.json", options=OPEN_FOLDER),
        "vscode": Client("VS Code", "code", ".vscode/mcp.json", vscode, "servers", options=OPEN_FOLDER),
        "codex": Client("Codex", "codex", ".codex/config.toml", codex, "mcp_servers", transport=""),
        "gemini": Client("Gemini CLI", "gemini", ".gemini/settings.json", gemini, transport=""),
        "opencode": Client(
            "OpenCode",
            "opencode",
            "opencode.json",
            opencode,
            "mcp",
            "local",
            joins_arguments=True,
            other_suffix=".jsonc",
        ),
    }


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser()
