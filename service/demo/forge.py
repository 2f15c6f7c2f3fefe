"""Puts the sample on the demo's Gitea, as pull requests to a branch that requires Tercet's status."""

from base64 import b64encode

from integrations.forge import STATUS_CONTEXT
from service.demo.sample import branches
from service.demo.server import Site

LEAD, AUTHOR, BOT = "lead", "author", "tercet"
REPOSITORY = f"{LEAD}/shop"
TOKEN_SCOPES = ("write:repository", "write:issue", "read:user", "read:organization")


def open_pull_requests(site: Site) -> str:
    """Returns the token with which Tercet reviews them."""
    repo = f"/repos/{REPOSITORY}"
    for login in (LEAD, AUTHOR, BOT):
        site.add_account(login)
    site.call(LEAD, "POST", "/user/repos", name="shop", default_branch="main")
    site.call(LEAD, "PUT", f"{repo}/collaborators/{AUTHOR}", permission="write")
    site.call(LEAD, "PUT", f"{repo}/collaborators/{BOT}", permission="admin")
    for branch, (subject, files) in branches().items():
        uploads = [
            {"operation": "upload", "path": path, "content": b64encode(text.encode()).decode()}
            for path, text in files.items()
        ]
        site.call(AUTHOR, "POST", f"{repo}/contents", branch="main", new_branch=branch, message=subject, files=uploads)
        if branch != "main":
            site.call(AUTHOR, "POST", f"{repo}/pulls", head=branch, base="main", title=subject)
    required = {"enable_status_check": True, "status_check_contexts": [STATUS_CONTEXT]}
    site.call(LEAD, "POST", f"{repo}/branch_protections", rule_name="main", block_admin_merge_override=True, **required)
    return site.new_token(BOT, *TOKEN_SCOPES)
