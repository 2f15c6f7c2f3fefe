"""The docs say what the code does. `python -m tests.test_docs` prints the drawing of the graph."""

import re
from pathlib import Path

import typer

from cli.app import build
from graph.wiring import wire
from service.settings import Settings, variable

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def drawing():
    edges = wire().compile().get_graph().edges
    names = {"__start__": "start([start])", "__end__": "done([end])"}
    lines = sorted(
        f"    {names.get(each.source, each.source)} {'-.->' if each.conditional else '-->'} "
        f"{names.get(each.target, each.target)}"
        for each in edges
    )
    return "\n".join(["flowchart TD", *lines])


def test_the_drawing_is_of_the_graph_as_it_is_wired():
    assert f"```mermaid\n{drawing()}\n```" in (ROOT / "docs/architecture.md").read_text()


def test_every_setting_and_command_is_in_its_reference():
    settings, commands = (ROOT / "docs/settings.md").read_text(), (ROOT / "docs/cli.md").read_text()
    assert [name for name in map(variable, Settings.model_fields) if f"`{name}`" not in settings] == []
    assert [name for name in typer.main.get_command(build()).commands if f"tercet {name}" not in commands] == []


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text()) if anchor and target.exists() else []
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_every_source_file_that_a_page_names_exists():
    named = {path for page in PAGES for path in re.findall(r"`([a-z]+/[a-z_/]+\.py)`", page.read_text())}
    ours = [path for path in named if (ROOT / path.partition("/")[0] / "__init__.py").exists()]
    assert ours
    assert [path for path in ours if not (ROOT / path).exists()] == []


if __name__ == "__main__":
    print(drawing())
