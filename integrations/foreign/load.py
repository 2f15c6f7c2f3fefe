"""Tell a file's form by its content, and say what it is when it is neither of the two."""

import json
from pathlib import Path

from pydantic import ValidationError

from integrations.foreign import open_code_review, sarif
from integrations.text import decode
from review.errors import BadInput
from review.findings.imported import Import

MAX_BYTES = 50_000_000
SUPPORTED_FORMATS = "--import takes SARIF 2.1.0 or OpenCodeReview's JSON."


def load(path: Path) -> list[Import]:
    document = _document(path)
    try:
        match document:
            case {"runs": _, "version": str(version)} if not version.startswith("2.1"):
                raise BadInput(f"{path} is SARIF {version[:20]}. {SUPPORTED_FORMATS}")
            case {"runs": _}:
                return sarif.read(document, path.name)
            case {"comments": _, "status": _}:
                return [open_code_review.read(document, path.name)]
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise BadInput(f"{path} is malformed at {where}: {fault['msg']}. Have its tool write it again.") from None
    raise BadInput(f"{path} is JSON of another form. {SUPPORTED_FORMATS}")


def _document(path: Path) -> object:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check --import.") from None
    if len(data) > MAX_BYTES:
        raise BadInput(f"{path} is past the limit of {MAX_BYTES // 1_000_000} MB. Run its tool on fewer files.")
    if not data.strip():
        raise BadInput(f"{path} is empty. Check that its tool ran.")
    try:
        # Given bytes, the parser also knows UTF-16 that has no byte order mark.
        return json.loads(decode(data) or data)
    except (ValueError, RecursionError):
        raise BadInput(f"{path} is not JSON, or is cut short. {SUPPORTED_FORMATS}") from None
