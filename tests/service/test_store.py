import re
from pathlib import Path

import service

SQL = re.compile(r"""["']\s*(SELECT|INSERT|UPDATE|DELETE|WITH|SHOW)\b""")


def test_only_the_store_holds_sql():
    root = Path(service.__file__).parent
    holders = {file.relative_to(root).parts[0] for file in root.rglob("*.py") if SQL.search(file.read_text("utf-8"))}
    assert holders == {"store"}
