"""Masks the credentials in a lock file's addresses, where a registry's token often stands in place of a name."""

import re

from checks.secrets import MASK_MARK, mask

USER = r"(?<=://)(?!git@[^\s/\"@]*+(?!@))(?:(?!\[masked )[^\s/\"]){1,2000}(?=@|\[masked )"
"""Up to the last `@` before the host, since a name or a password may hold one."""
ESCAPED_USER = r"(?<=%3A%2F%2F)(?:(?!%2F)[^\s\"\[]){1,2000}(?=%40)"
"""Yarn escapes the address of an archive."""
QUERY = r"(?i)([?&][\w-]{0,30}(?:token|key|secret|signature|sig|auth|password)=)[^\s\"'&#\[]+"
LABEL = f"{MASK_MARK}credentials]"


def without_credentials(text: str) -> str:
    return re.sub(QUERY, rf"\1{LABEL}", re.sub(f"{USER}|{ESCAPED_USER}", LABEL, text))


def mask_lock(text: str) -> str:
    return without_credentials(mask(text))
