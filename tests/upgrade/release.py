"""Restores what a past release stored: its database, its home folder, and the forge as it left it.

A release's folder was written by that release's own code, run through its command line against PostgreSQL and the
fake GitHub and model. It stands for users' data, so it is never regenerated or edited: if a test fails on it, fix
the product or add a migration. A later release gets a folder of its own.

    database.sql          a plain `pg_dump`, with INSERT statements
    forge.json            the fake GitHub's repository, with its pull requests and comments
    commits.fast-import   `git fast-export` of that repository
    home/                 TERCET_HOME, without its caches
    printed/              what the release printed
    manifest.json         the command behind each printed file, the fake's address, the day of the run, and a token
                          that opens only this database
"""

import json
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import psycopg

from tests.fakes.github.state import Comment, Inline, Pull, Reaction, Review


class Release:
    """A release's files, read as if they had been written `age_days` ago against this run's fake GitHub.

    The fake gets a new port on each run, and a fixed date would drift through retention and every other timer.
    """

    def __init__(self, name, github, age_days):
        self._folder, self._github = Path(__file__).parent / name, github
        manifest = json.loads((self._folder / "manifest.json").read_text("utf-8"))
        self.token, self._commands = manifest["dummy_token"], manifest["printed"]
        address = github.web_url.removeprefix("http://")
        assert len(address) == len(manifest["address"]), "Checkpoints store a string's length: use a five-digit port."
        day = datetime.now(UTC).date() - timedelta(age_days)
        self._replacements = {manifest["address"]: address, manifest["date"]: day.isoformat()}

    def command(self, name):
        """Returns the arguments with which the release printed the file `name`."""
        return self._commands[name].split()

    def printed(self, name):
        """Returns what the release printed, parsed if it is JSON."""
        text = self._read(f"printed/{name}")
        return json.loads(text) if name.endswith(".json") else text

    def restore_database(self, url):
        """Loads the dump into an empty database, and leaves migrating it to the product."""
        with psycopg.connect(url, autocommit=True) as database:
            database.execute(self._read("database.sql"))

    def restore_home(self, home):
        """Copies the home folder to `home`."""
        source = self._folder / "home"
        for file in filter(Path.is_file, source.rglob("*")):
            target = home / file.relative_to(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(self._read(file), "utf-8")

    def restore_repo(self, name):
        """Creates the repository on the fake GitHub, with its old ids, and returns it."""
        stored = json.loads(self._read("forge.json"))
        repo = self._github.create(name, {})
        repo.store.git("fast-import", "--quiet", "--force", feed=(self._folder / "commits.fast-import").read_bytes())
        repo.id, repo.created_at, repo.branches = stored["id"], stored["created_at"], stored["branches"]
        for fields in stored["pulls"]:
            repo.pulls[fields["number"]] = _restore_pull(repo, fields)
        self._github.next_id = count(stored["next_id"]).__next__
        return repo

    def _read(self, path):
        text = (self._folder / path).read_text("utf-8")
        for old, new in self._replacements.items():
            text = text.replace(old, new)
        return text


def _restore_pull(repo, stored):
    pull = Pull(repo, stored["title"], stored["body"], stored["author"], stored["draft"], stored["fork"])

    def restore_comment(kind, fields, **links):
        reactions = [Reaction(**reaction) for reaction in fields["reactions"]]
        return kind(**fields | links | {"pull": pull, "reactions": reactions})

    reviews = {fields["id"]: Review(pull=pull, **fields) for fields in stored["reviews"]}
    inline = {}
    for fields in stored["inline"]:
        links = {"review": reviews[fields["review"]], "reply_to": inline.get(fields["reply_to"])}
        inline[fields["id"]] = restore_comment(Inline, fields, **links)
    vars(pull).update(
        stored,
        commits=set(stored["commits"]),
        comments=[restore_comment(Comment, fields) for fields in stored["comments"]],
        reviews=list(reviews.values()),
        inline=list(inline.values()),
    )
    return pull
