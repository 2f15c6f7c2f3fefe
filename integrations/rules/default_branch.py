"""The rules on a repository's default branch, with no change in hand."""

from integrations.forge import Forge
from integrations.rules.load import load_rules
from review.rules import Rules


async def base_rules(forge: Forge) -> Rules:
    """Reads the rules through the same checkout as a review's, so that this also shows whether git can fetch."""
    if (tip := await forge.default_branch()) is None:
        return Rules()
    async with forge.checkout(tip) as (_, source):
        return await load_rules(source, ())
