"""The formats in which providers issue secrets.

Each pattern opens with literal text, which `re` finds quickly, and only its last repeat may be
unbounded, which keeps a scan linear. A group named `value` narrows what is masked.
"""

import re
from typing import NamedTuple

GOOGLE_API_KEY = "google-api-key"


class Format(NamedTuple):
    kind: str
    name: str
    pattern: str


FORMATS = (
    Format("aws-access-key", "AWS access key", r"A[KS]IA[A-Z2-7]{16}"),
    Format(
        "aws-secret-key",
        "AWS secret key",
        r"(?:aws|AWS)_?(?i:secret_?(?:access_?)?key)[\"' ]{0,8}[:=][\"' ]{0,8}(?P<value>[A-Za-z0-9/+]{40})",
    ),
    Format("github-token", "GitHub token", r"gh[pousr]_[A-Za-z0-9]{36,}"),
    Format("github-token", "GitHub token", r"ghs_[0-9]{1,20}_[\w.-]{36,}"),
    Format("github-token", "GitHub token", r"github_pat_[A-Za-z0-9]{22}_[A-Za-z0-9]{59,}"),
    Format("gitlab-token", "GitLab token", r"gl(?:pat|dt|rt|ptt|oas)-[\w-]{20}[\w.-]*"),
    Format("slack-token", "Slack token", r"xox[abeprs]-[0-9]{1,14}-[A-Za-z0-9-]{24,}"),
    Format("slack-token", "Slack token", r"xapp-[0-9]-[A-Z0-9]{9,14}-[A-Za-z0-9-]{24,}"),
    Format(
        "slack-webhook",
        "Slack webhook",
        r"hooks\.slack\.com/services/T[A-Z0-9]{8,12}/B[A-Z0-9]{8,12}/(?P<value>[A-Za-z0-9]{24,})",
    ),
    Format("stripe-key", "Stripe live key", r"[sr]k_live_[A-Za-z0-9]{24,}"),
    Format("anthropic-key", "Anthropic API key", r"sk-ant-[a-z]{3,8}[0-9]{2}-[\w-]{40,}"),
    Format("openai-key", "OpenAI API key", r"sk-(?:proj|svcacct|admin)-[\w-]{40,}"),
    Format("openai-key", "OpenAI API key", r"sk-[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20,}"),
    Format(GOOGLE_API_KEY, "Google API key", r"AIza[\w-]{35}"),
    Format("google-client-secret", "Google OAuth client secret", r"GOCSPX-[\w-]{28}"),
    Format("npm-token", "npm token", r"npm_[A-Za-z0-9]{36}"),
    Format("pypi-token", "PyPI token", r"pypi-AgE[\w-]{60,}"),
    Format("rubygems-key", "RubyGems API key", r"rubygems_[0-9a-f]{48}"),
    Format("sendgrid-key", "SendGrid API key", r"SG\.[\w-]{22}\.[\w-]{43}"),
    Format("hugging-face-token", "Hugging Face token", r"hf_[A-Za-z]{34}"),
    Format("digitalocean-token", "DigitalOcean token", r"do[opr]_v1_[0-9a-f]{64}"),
    Format("shopify-token", "Shopify token", r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}"),
    Format("docker-token", "Docker Hub token", r"dckr_pat_[\w-]{27,}"),
    Format("databricks-token", "Databricks token", r"dapi[0-9a-f]{32}"),
)


CLIENT_CONFIGS = ("google-services*.json", "GoogleService-Info*.plist", "firebase_options*.dart")
"""Files that ship inside an app. The Google API key in them names a project, and is public by design."""
_CLIENT_KEY_NAME = (
    r"(?:FIREBASE_(?:WEB_)?API_KEY|(?:PUBLIC|VITE|REACT_APP)_\w{0,30}MAPS\w{0,20}KEY|\"current_key"
    r"|com\.google\.android\.(?:geo|maps\.v2)\.API_KEY\"\s+android:value|GMSServices\.provideAPIKey"
    r"|google\.com/maps/embed/\S*[?&;]key|maps\.googleapis\.com/maps/api/js\S*key)\W{1,12}\Z"
)
_FIREBASE_FIELD = r"authDomain|messagingSenderId|\.firebaseapp\.com"
_NEARBY = 300


def is_client_key(text: str, start: int, end: int) -> bool:
    """Whether the Google API key at this place is one that Firebase or Maps has a browser or an app carry."""
    before, after = text[max(0, start - _NEARBY) : start], text[end : end + _NEARBY]
    in_firebase_config = re.search(r"\bapiKey\W{1,12}\Z", before) and re.search(_FIREBASE_FIELD, before + after)
    return bool(in_firebase_config or re.search(_CLIENT_KEY_NAME, before))
