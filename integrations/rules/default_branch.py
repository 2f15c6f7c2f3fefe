"""The rules on a repository's default branch, with no change in hand."""

import re
from pathlib import Path

from integrations.forge import Forge
from integrations.git.mirror import remote_settings
from integrations.git.process import Git
from integrations.github.forge import GitHubForge
from integrations.github.payloads import Repo
from integrations.rules.load import load_rules
from review.change import Change
from review.errors import BadInput
from review.rules import Rules


async def base_rules(forge: Forge) -> Rules:
    """Read through the same checkout as a review's, so that this also shows whether git can fetch."""
    nothing = Change(repository=forge.repository.name, head="HEAD", base="HEAD")
    if isinstance(forge, GitHubForge):
        if not (tip := await _default_branch(forge)):
            return Rules()
        nothing = nothing.but(branch=tip[0], target=tip[0], head=tip[1], base=None)
    async with forge.checkout(nothing) as (_, source):
        return await load_rules(source, ())


async def _default_branch(forge: GitHubForge) -> tuple[str, str] | None:
    """Its name and commit, or None in an empty repository."""
    url = (await forge.github.call("GET", f"/repos/{forge.repository.name}", Repo)).clone_url
    settings = remote_settings(url, await forge.github.identity.token())
    # In the root folder, so that the settings of a repository that happens to be the current one do not apply.
    listed = await Git(Path("/"), settings=settings).run("ls-remote", "--symref", "--", url, "HEAD")
    if listed.code:
        raise BadInput(f"git cannot read {url}: {listed.reason}. Check that the token may read contents.")
    found = re.match(r"ref: refs/heads/(\S+)\tHEAD\n(\w+)\tHEAD", listed.output.decode(errors="replace"))
    return (found[1], found[2]) if found else None
