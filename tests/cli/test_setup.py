import re
import shutil
from pathlib import Path

import yaml

from integrations.rules.load import parse_rules

HOOKS = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())


def test_init_writes_sound_rules_at_the_top_and_never_overwrites(tercet, checkout):
    assert tercet("init", cwd=checkout.path / "lib").code == 0
    text = (checkout.path / ".tercet.yml").read_text()
    uncommented = parse_rules(re.sub(r"(?m)^# (?=[a-z]+:|  )", "", text).encode(), ".tercet.yml")
    assert (parse_rules(text.encode(), ".tercet.yml").fault, uncommented.fault, len(uncommented.rules)) == (
        None,
        None,
        2,
    )

    (checkout.path / ".tercet.yml").rename(checkout.path / ".tercet.yaml")
    again = tercet("init", checkout.path)
    assert (again.code, ".tercet.yaml exists" in again.err, (checkout.path / ".tercet.yml").exists()) == (
        2,
        True,
        False,
    )


def test_the_hooks_need_no_key_and_read_the_index_that_git_is_committing(tercet, checkout):
    checkout.write({"cart.py": f"{'<' * 7} ours\na = 1\n{'=' * 7}\na = 2\n{'>' * 7} theirs\n"})
    checkout.git("add", "cart.py")
    shutil.copy(checkout.path / ".git/index", checkout.path / ".git/pending")
    checkout.git("restore", "--staged", "cart.py")

    for hook in HOOKS:
        arguments = hook["entry"].split()[1:]
        assert tercet(*arguments, cwd=checkout.path, ANTHROPIC_API_KEY="").code == 0
        blocked = tercet(*arguments, cwd=checkout.path, ANTHROPIC_API_KEY="", GIT_INDEX_FILE=".git/pending")
        assert (blocked.code, "No model read" in blocked.out) == (1, True)


def test_the_shell_completes_commands(tercet):
    assert tercet(_TERCET_COMPLETE="complete_bash", COMP_WORDS="tercet ini", COMP_CWORD="1").out.split() == ["init"]
