"""The encodings of a repository's files, with what the target branch's `.gitattributes` files say of them."""

import asyncio
from dataclasses import replace

from integrations.encodings import UTF_8, encoding_of
from integrations.git.objects import Objects

NO_VALUE = (b"unspecified", b"set", b"unset", b"")


class Encodings:
    def __init__(self, objects: Objects, trusted: str) -> None:
        self._git = replace(objects.git, env={**objects.git.env, "GIT_INDEX_FILE": "attributes.index"})
        self._trusted = trusted
        self._attributes: dict[str, str | None] = {}
        self._asking = asyncio.Lock()

    async def of(self, path: str, data: bytes) -> str | None:
        """The codec that decodes this version of a file, or None where any choice would be a guess."""
        found = encoding_of(path, data)
        return found if found == UTF_8 or data.isascii() else encoding_of(path, data, await self._attribute(path))

    async def _attribute(self, path: str) -> str | None:
        async with self._asking:
            if not self._attributes:
                await self._git.run("read-tree", self._trusted)
            if path not in self._attributes:
                wanted = ("--cached", "--stdin", "-z", "working-tree-encoding", "encoding")
                answer = await self._git.run("check-attr", *wanted, stdin=path.encode(errors="replace") + b"\0")
                converted, named = answer.output.split(b"\0")[2::3] or (b"", b"")
                # Git stores a file as UTF-8 if it converts it for the work tree.
                name = UTF_8 if converted not in NO_VALUE else None if named in NO_VALUE else named.decode("latin-1")
                self._attributes[path] = name
            return self._attributes[path]
