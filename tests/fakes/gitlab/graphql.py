"""A small part of GitLab's GraphQL schema. A field or an argument outside it fails the test."""

import json
import re
from base64 import b64decode, b64encode
from collections import deque
from hashlib import sha1

from tests.fakes.github.calls import Reply
from tests.fakes.gitlab import shapes

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\$?\w+|[{}():\[\]!]')
TYPES = {"fullPath": "ID!", "iid": "String!", "first": "Int", "after": "String", "state": "MergeRequestState"}
STATES = ("opened", "closed", "locked", "merged", "all")
MAX_PAGE = 100


class BadQuery(Exception):
    pass


def answer(gitlab, login, body):
    try:
        query = Query(body["query"], body.get("variables") or {})
        root = {"project": lambda fullPath: project(gitlab, login, fullPath)}
        return Reply(200, {"data": resolve(root, query.selection())})
    except BadQuery as error:
        gitlab.faults.append(f"GraphQL: {error}")
        return Reply(200, {"errors": [{"message": str(error)}]})


class Query:
    """Reads one operation that has no fragments, aliases or lists."""

    def __init__(self, text, variables):
        header, brace, rest = text.partition("{")
        self.types = dict(re.findall(r"(\$\w+)\s*:\s*(\w+!?)", header))
        self.tokens, self.variables = deque(TOKEN.findall(brace + rest)), variables

    def selection(self):
        """By field: its arguments and its own selection."""
        fields = {}
        if self._take("{"):
            while not self._take("}"):
                name = self.tokens.popleft()
                fields[name] = self._arguments(), self.selection()
        return fields

    def _arguments(self):
        arguments = {}
        if self._take("("):
            while not self._take(")"):
                name, _, token = (self.tokens.popleft() for _ in range(3))
                arguments[name] = self._value(name, token)
        return arguments

    def _value(self, name, token):
        if name not in TYPES:
            raise BadQuery(f"Field doesn't accept argument '{name}'")
        if token.startswith("$"):
            if self.types.get(token) not in (TYPES[name], f"{TYPES[name]}!"):
                raise BadQuery(f"Type mismatch on variable {token} and argument {name} ({TYPES[name]})")
            value = self.variables.get(token[1:])
        else:
            value = token if token.isidentifier() and token != "null" else json.loads(token)
        if not (isinstance(value, int if name == "first" else str) or (value is None and "!" not in TYPES[name])):
            raise BadQuery(f"Could not coerce value {value} to {TYPES[name]}")
        return value

    def _take(self, token):
        return self.tokens and self.tokens[0] == token and self.tokens.popleft()


def resolve(value, selection):
    if isinstance(value, list):
        return [resolve(item, selection) for item in value]
    if not isinstance(value, dict):
        return value
    if unknown := selection.keys() - value.keys():
        raise BadQuery(f"Field '{min(unknown)}' doesn't exist")
    return {
        name: resolve(value[name](**arguments) if callable(value[name]) else value[name], inner)
        for name, (arguments, inner) in selection.items()
    }


def connection(nodes, first=None, after=None):
    start = int(b64decode(after)) if after else 0
    end = start + min(first or MAX_PAGE, MAX_PAGE)
    cursor = b64encode(str(end).encode()).decode() if nodes[start:end] else None
    return {"nodes": nodes[start:end], "pageInfo": {"hasNextPage": end < len(nodes), "endCursor": cursor}}


def project(gitlab, login, path):
    repo = gitlab.repos.get(path.lower())
    if not (repo and repo.is_readable_by(login)):
        return None

    def merge_requests(state="all", **page):
        if state not in STATES:
            raise BadQuery(f"Argument 'state' has an invalid value ({state})")
        found = [pull for pull in reversed(repo.pulls.values()) if state in ("all", shapes.state(pull))]
        return connection([merge_request(pull, login) for pull in found], **page)

    def one(iid):
        return merge_request(repo.pulls[int(iid)], login) if int(iid) in repo.pulls else None

    return {"mergeRequests": merge_requests, "mergeRequest": one}


def merge_request(pull, login):
    """Unlike REST, it names only a pipeline of the current head, and only one that the reader may see."""
    current = pull.pipeline if pull.pipeline and pull.pipeline.repo.is_readable_by(login) else None
    return {
        "iid": str(pull.number),
        "diffHeadSha": pull.sha,
        "headPipeline": current and pipeline(current),
        "notes": lambda **page: connection([*map(note, pull.notes), *map(label_note, pull.labels)], **page),
    }


def pipeline(item):
    return {"id": f"gid://gitlab/Ci::Pipeline/{item.id}", "sha": item.sha, "status": item.state.upper()}


def note(item):
    editor = item.edited_by or ("ghost" if item.gitlab.ghost_edits else None)
    return {
        "id": f"gid://gitlab/{item.thread.kind or 'Note'}/{item.id}",
        "system": item.system,
        "createdAt": f"{item.created_at:%Y-%m-%dT%H:%M:%SZ}",
        "lastEditedAt": f"{item.edited_at or item.updated_at:%Y-%m-%dT%H:%M:%SZ}",
        "lastEditedBy": editor and {"id": f"gid://gitlab/User/{item.gitlab.id_of(editor)}", "username": editor},
    }


def label_note(label):
    """GraphQL shows the adding of a label as a note whose id is no number."""
    blank = dict.fromkeys(["createdAt", "lastEditedAt", "lastEditedBy"])
    return blank | {"id": f"gid://gitlab/LabelNote/{sha1(label.encode()).hexdigest()}", "system": True}
