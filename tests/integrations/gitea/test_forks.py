"""Whose pull requests count as from a fork, and so are not run."""

import asyncio
import os
import subprocess

from integrations.gitea.kind import GITEA
from service.servers import open_servers
from service.settings import parse
from tests.repos import ISOLATED
from tests.stories import SOUND


async def test_a_reader_is_an_outsider_both_with_a_fork_and_with_no_branch(gitea, repo, tmp_path):
    repo.open_pull(SOUND)
    fork = gitea("POST", f"{repo.api}/forks", "stranger", name=repo.path.replace("/", "-"))
    files = [{"path": "a.py", "operation": "upload", "content": ""}]
    gitea("POST", f"/repos/{fork['full_name']}/contents", "stranger", branch="main", files=files)
    gitea("POST", f"{repo.api}/pulls", "stranger", title="From a fork", head="stranger:main", base="main")
    git = ["git", "-C", tmp_path, "-c", f"http.extraHeader={gitea.authorization('stranger')}"]
    for step in (["clone", fork["clone_url"], "."], ["push", f"{gitea.url}/{repo.path}.git", "HEAD:refs/for/main/a"]):
        await asyncio.to_thread(
            subprocess.run, [*git, *step], env=os.environ | ISOLATED, check=True, capture_output=True
        )

    async with open_servers(parse({"home": tmp_path / "home"}, repo.settings)) as forges:
        changes = await (await forges.server(GITEA).open(repo.path)).open_changes()

    assert {change.number: change.from_fork for change in changes} == {1: False, 2: True, 3: True}
