"""What a model is told of a change besides its code. Others' words are quoted, and capped."""

import re
from collections.abc import Collection, Iterator, Sequence

from review.english import join_names
from review.intent import Issue
from review.prompt.render import show_path, show_prose
from review.record import Review

MAX_DESCRIPTION = 6_000
MAX_COMMITS = 2_000
MIN_ISSUE, MAX_ISSUES = 300, 8_000
"""In characters, as are those above."""
MAX_CHECKS = 10
MAX_OTHER_FILES = 15
WARNING = re.compile(r"^.*\b(?:breaking|deprecat|incompatib|migrat).*$", re.IGNORECASE | re.MULTILINE)


def show_statements(review: Review, room: int) -> str:
    """The description, the commit messages and the linked issues. Each gets a third of `room` at most."""
    change, intent, share = review.change, review.intent, room // 3
    described = _show_description(f"{change.title}\n{change.description}", min(MAX_DESCRIPTION, share))
    commits = [show_prose(message, max(MAX_COMMITS // len(intent.commits), 100)) for message in intent.commits]
    listed = "\n>\n".join(commits)[: min(MAX_COMMITS, share)]
    sections = [
        described and f"The author's description:\n{described}",
        listed and f"The commit messages:\n{listed}",
        *_show_issues(intent.issues, min(MAX_ISSUES, share)),
    ]
    return "\n\n".join(filter(None, sections))


def show_failing_checks(review: Review) -> str:
    names = show_prose(join_names(review.intent.failing_checks, MAX_CHECKS), 1_000)
    return names and f"These CI checks fail at this commit. That is a hint where to look, and no finding:\n{names}"


def show_other_files(review: Review, shown: Collection[str]) -> str:
    others = [file.path for file in review.files if file.path not in shown]
    named = f"{len(others)} files" if len(others) > MAX_OTHER_FILES else ", ".join(map(show_path, others))
    return named and f"Also changed, and not shown here: {named}"


def show_earlier_requirements(review: Review) -> str:
    """Quotes the requirements of the last check, so that each keeps its words from one push to the next."""
    quoted = show_prose("\n".join(requirement.text for requirement in review.purpose.requirements), 2_000)
    return (
        quoted
        and f"An earlier check listed these. Judge each afresh, in the same words, if it is still asked:\n{quoted}"
    )


def show_earlier_overview(review: Review) -> str:
    quoted = show_prose(review.overview, 1_000)
    return quoted and f"The overview before the latest push. Keep what still holds:\n{quoted}"


def _show_description(text: str, limit: int) -> str:
    """Quotes the description up to `limit`, and past that the lines that warn users."""
    warnings = "\n".join(WARNING.findall(text[limit:]))
    return "\n".join(filter(None, [show_prose(text, limit), show_prose(warnings, limit // 6)]))


def _show_issues(issues: Sequence[Issue], room: int) -> Iterator[str]:
    """Quotes the linked issues.

    Those that the change closes share the room first, and a short one leaves its share to the others.
    """
    for closes, relation in ((True, "says it closes"), (False, "only mentions")):
        group = sorted((issue for issue in issues if issue.closes == closes), key=lambda issue: len(issue.body))
        for place, issue in enumerate(group):
            text = f"{issue.title}\n{issue.body}"
            limit = min(len(text), max(room // (len(group) - place), MIN_ISSUE))
            room -= limit
            yield f"Issue #{issue.number}, which the change {relation}:\n{show_prose(text, limit)}"
