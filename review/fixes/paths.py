"""The files that a fix stays out of, as far as their paths tell."""

import re

from review.dependency import is_lock_file
from review.globs import matches
from review.policy.triage import BUILT_IN, RULE_FILES
from review.prompt.notebooks import is_notebook

CI_FILES = (
    *("/.github/workflows/", "/.github/actions/", "/.gitea/workflows/", "/.forgejo/workflows/", "action.y*ml"),
    *("/.ci/", "/.circleci/", "/.buildkite/", "/.woodpecker*", "*.gitlab-ci.y*ml", "/.travis.yml", "/.drone.yml"),
    *("jenkinsfile", "azure-pipelines*.y*ml", "bitbucket-pipelines.yml", "codeowners"),
)
CREDENTIAL_FILES = (
    *(".env", ".env.*", "*.env", ".envrc", ".npmrc", ".pypirc", ".netrc", "_netrc", ".pgpass", ".my.cnf", ".s3cfg"),
    *("*htpasswd", ".htdigest", ".git-credentials", ".dockercfg", ".vault-token", "*kubeconfig", "*.key", "*.ppk"),
    *("credentials.json", "secrets.json", "secrets.toml", "secrets.y*ml", "*.secret", "*.tfstate"),
)
"""A diff's context could show a password of theirs that looks like none."""


def holds_credentials(path: str) -> bool:
    return matches(path.lower(), CREDENTIAL_FILES)


def is_guarded(path: str) -> bool:
    """Whether the file steers reviews or CI, or holds credentials. Only a finding in it may edit it."""
    return matches(path.lower(), (*RULE_FILES, *CI_FILES)) or holds_credentials(path)


def is_editable(path: str) -> bool:
    """False for what tools write, and for a name that is not UTF-8, which no diff in a comment could spell."""
    by_tools = is_notebook(path) or is_lock_file(path) or any(matches(path, globs) for globs in BUILT_IN.values())
    return not (by_tools or re.search(r"\\x[89a-f][0-9a-f]", path))
