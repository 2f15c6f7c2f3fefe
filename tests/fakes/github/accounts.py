"""The endpoints above a repository: a GitHub App, its installations, and the lists of an owner's repositories."""

import re
from datetime import timedelta
from functools import cache

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.fakes.github import shapes
from tests.fakes.github.calls import Refusal, Reply, not_found

SIGNED = re.compile(r"/app|/app/installations(?:/(\d+)/access_tokens)?|/repos/([^/]+/[^/]+)/installation")
LISTS = re.compile(r"/(orgs|users)/([^/]+)/repos|/user/repos|/installation/repositories")


@cache
def private_key():
    return rsa.generate_private_key(65537, 2048)


class App:
    def __init__(self, github, slug, owners):
        self.github, self.slug, self.id = github, slug, github.next_id()
        self.installations = {github.next_id(): owner for owner in owners}
        self.permissions = {"metadata": "read", "contents": "read", "pull_requests": "write", "checks": "write"}
        self.tokens = []
        form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL
        self.key = private_key().private_bytes(*form, serialization.NoEncryption()).decode()

    def expire_tokens(self):
        for token in self.tokens:
            self.github.accounts.pop(token, None)

    def answer(self, call, request, match):
        self._verify(request.headers.get("authorization", ""))
        number, name = match.groups()
        if request.method != ("POST" if number else "GET"):
            raise not_found()
        if number:
            return self._mint(int(number))
        shown = {
            owner: {"id": key, "account": shapes.user(self.github, owner)} for key, owner in self.installations.items()
        }
        if name:
            repo = self.github.repos.get(name.lower())
            if not repo or repo.owner not in shown:
                raise not_found()
            return Reply(200, shown[repo.owner])
        return (
            Reply(200, {"id": self.id, "slug": self.slug}) if match[0] == "/app" else call.page([*shown.values()], dict)
        )

    def _verify(self, header):
        untimed = {"verify_exp": False, "verify_iat": False}
        try:
            signed, key = header.removeprefix("Bearer "), private_key().public_key()
            claims = jwt.decode(signed, key, ["RS256"], untimed, issuer=str(self.id))
        except jwt.InvalidTokenError:
            raise Refusal(401, "A JSON web token could not be decoded") from None
        now = self.github.now().timestamp()
        if not claims["iat"] <= now < claims["exp"] <= now + 600:
            raise Refusal(401, "The 'Issued at' or 'Expiration time' claim is out of range")

    def _mint(self, number):
        if number not in self.installations:
            raise not_found()
        scopes = ("contents", "pull_requests", "checks", "statuses")
        lacks = [f"{scope}=write" for scope in scopes if self.permissions.get(scope) != "write"]
        lacks += [f"{scope}=read" for scope in scopes if scope not in self.permissions]
        self.tokens.append(self.github.issue_token(f"{self.slug}[bot]", lacks, self.installations[number]))
        expires = self.github.timestamp(later=timedelta(hours=1))
        return Reply(201, {"token": self.tokens[-1], "expires_at": expires, "permissions": self.permissions})


def repositories(call, match):
    repos, (kind, owner) = list(dict.fromkeys(call.github.repos.values())), match.groups()
    if kind:
        owned = [repo for repo in repos if repo.owner.lower() == owner.lower()]
        if not owned or (kind == "orgs" and owner.lower() not in call.github.organisations):
            raise not_found()
        return call.page([repo for repo in owned if kind == "orgs" or not repo.private], shapes.repository)
    if call.account.is_installation != (match[0] == "/installation/repositories"):
        raise Refusal(403, "Resource not accessible by integration")
    if call.account.is_installation:
        return call.page([repo for repo in repos if call.account.sees(repo)], shapes.repository, under="repositories")
    call.option("affiliation")
    return call.page([repo for repo in repos if repo.roles.get(call.login)], shapes.repository)
