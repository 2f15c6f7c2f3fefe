"""`python -m tests.integrations.rules.schema` writes the published JSON Schema again."""

import json
from pathlib import Path

from review.rules import RulesFile

PUBLISHED = Path(__file__).parents[3] / "docs/tercet.schema.json"


def current():
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **RulesFile.model_json_schema()}
    return json.dumps(schema | {"title": "Tercet rules"}, indent=2) + "\n"


if __name__ == "__main__":
    PUBLISHED.write_text(current())
