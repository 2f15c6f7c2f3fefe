"""What goes into the sandbox. It travels as tar archives, so that no file of a change is written on the host."""

import io
import json
import tarfile
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from functools import cache
from pathlib import Path

from review.source import Archive


async def packed(
    tree: Archive | None, added: Mapping[str, bytes], paths: Sequence[str] = ()
) -> AsyncGenerator[bytes, None]:
    """The tree, the files that are `added` to it, and the harness. `paths` become the file `runners.PATHS`."""
    if tree:
        async with aclosing(tree.read("tree/")) as chunks:
            async for chunk in chunks:
                yield chunk
    files = {f"tree/{path}": data for path, data in added.items()} | harness()
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w") as tar:
        for path, data in {**files, "harness/paths.json": json.dumps(paths).encode()}.items():
            entry = tarfile.TarInfo(path)
            entry.size, entry.mode = len(data), 0o755
            tar.addfile(entry, io.BytesIO(data))
    yield archive.getvalue()


@cache
def harness() -> dict[str, bytes]:
    return {f"harness/{path.name}": path.read_bytes() for path in sorted(Path(__file__).parent.glob("harness/*.*"))}
