"""Secrets made up at run time, so that none is committed."""

import random
import string

ALNUM = string.ascii_letters + string.digits


def noise(length, alphabet=ALNUM, seed=1):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def github_token(seed=1):
    return "ghp_" + noise(36, seed=seed)


def key_body(seed=1):
    return [noise(64, seed=seed * 100 + line) for line in range(20)] + [noise(22, seed=seed) + "=="]


def pem(body, separator="\n"):
    label = "RSA PRIVATE KEY"
    return separator.join([f"-----BEGIN {label}-----", *body, f"-----END {label}-----", ""])


PROVIDER_SECRETS = [
    ("aws-access-key", "AKIA" + noise(16, string.ascii_uppercase + "234567")),
    ("aws-secret-key", "aws_secret_access_key = " + noise(40)),
    ("github-token", github_token()),
    ("github-token", f"ghs_40213_eyJ{noise(30)}.{noise(300)}.{noise(170)}"),
    ("github-token", f"github_pat_{noise(22)}_{noise(59)}"),
    ("gitlab-token", "glpat-" + noise(20)),
    ("slack-token", f"xoxb-{noise(12, string.digits)}-{noise(12, string.digits)}-{noise(24)}"),
    ("slack-token", f"xapp-1-A{noise(10, string.ascii_uppercase)}-{noise(40)}"),
    ("slack-webhook", "hooks.slack.com/services/T04KQ7ZPW/B05RM2XHD/" + noise(24)),
    ("stripe-key", "sk_live_" + noise(24)),
    ("anthropic-key", "sk-ant-api03-" + noise(95)),
    ("openai-key", "sk-proj-" + noise(150)),
    ("openai-key", f"sk-{noise(20)}T3BlbkFJ{noise(20)}"),
    ("google-api-key", "AIza" + noise(35)),
    ("google-client-secret", "GOCSPX-" + noise(28)),
    ("npm-token", "npm_" + noise(36)),
    ("pypi-token", "pypi-AgE" + noise(150)),
    ("rubygems-key", "rubygems_" + noise(48, "0123456789abcdef")),
    ("sendgrid-key", f"SG.{noise(22)}.{noise(43)}"),
    ("hugging-face-token", "hf_" + noise(34, string.ascii_letters)),
    ("digitalocean-token", "dop_v1_" + noise(64, "0123456789abcdef")),
    ("shopify-token", "shpat_" + noise(32, "0123456789abcdef")),
    ("docker-token", "dckr_pat_" + noise(27)),
    ("databricks-token", "dapi" + noise(32, "0123456789abcdef")),
]
