"""The accounts on the tests' Gitea."""

import secrets
import time
from contextlib import contextmanager

import httpx

from service.demo.forge import TOKEN_SCOPES
from service.demo.server import ADMIN

BOT = "tercet"


class Gitea:
    def __init__(self, site):
        self.site, self.url = site, site.url
        self._http = httpx.Client(base_url=f"{site.url}/api/v1", timeout=60)
        self._tokens = {ADMIN: site.new_token(ADMIN, "all")}
        for login in (BOT, "maintainer", "author", "lead", "stranger"):
            site.add_account(login)
            self._tokens[login] = site.new_token(login, "all")
        self.token = site.new_token(BOT, *TOKEN_SCOPES)
        """Tercet's, with no more scopes than the manual asks for."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._http.close()

    def request(self, method, path, login="maintainer", **body):
        headers = {"Authorization": f"token {self._tokens[login]}"}
        return self._http.request(method, path, json=body or None, headers=headers)

    def authorization(self, login):
        return f"Authorization: token {self._tokens[login]}"

    def __call__(self, method, path, login="maintainer", **body):
        response = self.request(method, path, login, **body)
        assert response.is_success, (method, path, response.status_code, response.text)
        return response.json() if response.content else None

    def new_organisation(self):
        return self("POST", "/orgs", username=f"acme-{secrets.token_hex(4)}")["username"]

    def new_team(self, organisation, name, permission, *members):
        units = dict.fromkeys(["repo.code", "repo.issues", "repo.pulls"], permission)
        team = self("POST", f"/orgs/{organisation}/teams", name=name, units_map=units, includes_all_repositories=True)
        for login in members:
            self("PUT", f"/teams/{team['id']}/members/{login}")

    def wait_for_the_next_second(self):
        """Gitea's times are whole seconds."""
        time.sleep(1.05 - time.time() % 1)

    @contextmanager
    def signed_in(self, login):
        """Yields a function that submits one of the site's forms, for what the API cannot do."""
        with httpx.Client(base_url=self.url, timeout=60, follow_redirects=True) as browser:
            browser.post("/user/login", data={"user_name": login, "password": self.site.password})
            token = {"_csrf": browser.cookies.get("_csrf")}
            yield lambda path, /, **fields: browser.post(path, data=token | fields).raise_for_status()
