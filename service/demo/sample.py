"""The small repository that `tercet demo` reviews: one branch for each verdict."""

import os
import secrets
import shutil
import string
from pathlib import Path

from integrations.git.process import Git
from review.errors import BadInput

CART = '''\
def total(items):
    """The price of a cart, in cents."""
    return sum(item["price"] * item["quantity"] for item in items)
'''
CART_TEST = """\
from cart import total


def test_total_counts_each_unit():
    assert total([{"price": 250, "quantity": 2}]) == 500
"""
RECEIPT = '''\
from cart import total


def total_line(items):
    """The last line of a receipt."""
    return f"Total: ${total(items) / 100:.2f}"
'''
RECEIPT_TEST = """\
from receipt import total_line


def test_total_line_shows_dollars():
    assert total_line([{"price": 250, "quantity": 2}]) == "Total: $5.00"


def test_an_empty_cart_costs_nothing():
    assert total_line([]) == "Total: $0.00"
"""
COUPONS = '''

def apply_coupon(code, applied=[]):
    """Add a coupon to those applied to one cart, and return them."""
    applied.append(code)
    return applied
'''
BACKUP = """\
import boto3

ACCESS_KEY_ID = "{key}"


def upload(path, secret):
    s3 = boto3.client("s3", aws_access_key_id=ACCESS_KEY_ID, aws_secret_access_key=secret)
    s3.upload_file(path, "shop-backups", "orders.db")
"""


def branches() -> dict[str, tuple[str, dict[str, str]]]:
    """The subject and the files of each branch's one commit. The others start from `main`, which comes first."""
    made_up_key = "AKIA" + "".join(secrets.SystemRandom().sample(string.ascii_uppercase + "234567", 16))
    return {
        "main": ("Start the shop", {"cart.py": CART, "test_cart.py": CART_TEST}),
        "receipts": ("Print the total on receipts", {"receipt.py": RECEIPT, "test_receipt.py": RECEIPT_TEST}),
        "coupons": ("Let carts hold coupons", {"cart.py": CART + COUPONS}),
        "backups": ("Upload nightly backups", {"backup.py": BACKUP.format(key=made_up_key)}),
    }


async def build_sample(folder: Path) -> list[str]:
    """Replaces whatever an earlier demo left there, and returns the branches to review."""
    _empty(folder)
    identity = {"user.name": "author", "user.email": "author@example.invalid"}
    git = Git(folder, env={"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}, settings=identity)
    await git.output("init", "--initial-branch=main")
    for branch, (subject, files) in branches().items():
        if branch != "main":
            await git.output("switch", "--create", branch)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        await git.output("add", "--all")
        await git.output("commit", "--message", subject)
        await git.output("switch", "main")
    return list(branches())[1:]


def _empty(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise BadInput(f"Cannot create {folder}: {error.strerror}. Set TERCET_HOME to another folder.") from None
