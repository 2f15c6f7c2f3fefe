"""What `tercet demo --forge` says once its pull requests are reviewed."""

from collections.abc import Sequence

from review.record import Review

NO_MODEL = (
    "No model is set up, so only the static checks ran. The gate passes nothing that a model has not read:\n"
    "set ANTHROPIC_API_KEY to see it turn green."
)


def tour(reviews: Sequence[Review], sign_in: str, login: str, password: str) -> str:
    verdicts = [
        f"  {review.verdict or review.status:<16} {review.change.title:<28} {review.change.url}" for review in reviews
    ]
    tries = [
        f"  - Answer #{review.change.number} with the comment `/tercet request-changes {review.change.head[:7]}`."
        for review in reviews
        if review.status == "awaiting_human"
    ]
    parts = [
        "\nTercet has reviewed them. The branch `main` takes only what its status passes.",
        "\n".join(verdicts),
        None if any(review.model for review in reviews) else NO_MODEL,
        f"Sign in at {sign_in}\nas `{login}`, with the password {password}. Tercet is still watching, so you can:",
        "\n".join([*tries, "  - Edit a file on a pull request's branch.", "  - Comment `/tercet help`."]),
        "Ctrl-C stops Gitea and Tercet, and deletes their data.",
    ]
    return "\n\n".join(filter(None, parts))
