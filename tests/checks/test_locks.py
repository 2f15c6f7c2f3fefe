"""What the list says about a change to a lock file."""

from functools import partial
from itertools import pairwise

import pytest

from checks.locks.credentials import LABEL, mask_lock
from checks.locks.listing import list_changes
from checks.locks.versions import composer_order, python_order, semantic_order
from review.dependency import MAX_LISTED
from tests.checks.locks import ELSEWHERE, HOME, Pin, berry, bundler, cargo, composer, go, npm, pnpm, poetry, uv, yarn

FORMATS = {
    "npm 1": ("npm-shrinkwrap.json", partial(npm, version=1)),
    "npm 2": ("package-lock.json", partial(npm, version=2)),
    "npm 3": ("web/package-lock.json", npm),
    "pnpm 5": ("pnpm-lock.yaml", partial(pnpm, version="5.4", key="/{}/{}_react@18.0.0")),
    "pnpm 6": ("pnpm-lock.yaml", partial(pnpm, version="6.0", key="/{}@{}(react@18.0.0)")),
    "pnpm 9": ("pnpm-lock.yaml", pnpm),
    "Yarn 1": ("yarn.lock", yarn),
    "Yarn 4": ("yarn.lock", berry),
    "uv": ("uv.lock", uv),
    "Poetry": ("poetry.lock", poetry),
    "Cargo": ("Cargo.lock", cargo),
    "Go": ("go.sum", go),
    "Bundler": ("Gemfile.lock", bundler),
    "Composer": ("composer.lock", composer),
}
KEPT, PAD = Pin("kept", "1.0.0"), Pin("pad", "1.9.0")
NPM = "package-lock.json"
GIT = "git+ssh://git@git.example.com/acme/pad.git#"
EDITS = {
    "up": ([PAD._replace(version="1.10.0")], "up", "1.10.0"),
    "down": ([PAD._replace(version="1.8.0")], "down", "1.8.0"),
    "removed": ([], "removed", "1.9.0"),
    "added": ([PAD, Pin("fresh", "0.1.0")], "added", "0.1.0"),
    "another hash": ([other := PAD._replace(content="other")], "hash", other.hash[:12]),
    "no hash": ([PAD._replace(content=None)], "hash", PAD.hash[:12]),
    "an upgrade with no hash": ([Pin("pad", "2.0.0", content=None)], "hash up", PAD.hash[:12]),
    "another registry": ([PAD._replace(host=ELSEWHERE)], "source", ELSEWHERE),
    "added from elsewhere": ([PAD, Pin("fresh", "0.1.0", ELSEWHERE)], "source added", ELSEWHERE),
    "down from elsewhere": ([Pin("pad", "1.8.0", ELSEWHERE)], "source down", ELSEWHERE),
}
NOT_IN_GO = ("no hash", "an upgrade with no hash", "another registry", "added from elsewhere", "down from elsewhere")


def said(path, before, after):
    listing = list_changes(path, path, before, after)
    assert listing.fault is None
    return [entry.change.sentence for entry in listing.entries]


@pytest.mark.parametrize("form", FORMATS)
def test_each_format_tells_each_kind_of_change_at_its_own_line(form):
    path, write = FORMATS[form]
    for edit in EDITS.keys() - (NOT_IN_GO if form == "Go" else ()):
        pins, kinds, shown = EDITS[edit]
        before, after = write(KEPT, PAD), write(KEPT, *pins)
        entries = list_changes(path, path, before, after).entries
        assert [entry.change.kind for entry in entries] == kinds.split(), edit
        assert shown in entries[0].lines[-1].text, edit
        for line in (line for entry in entries for line in entry.lines):
            assert (after if line.new else before).split("\n")[(line.new or line.old) - 1] == line.text, edit


@pytest.mark.parametrize(
    ("order", "versions"),
    [
        (semantic_order, "0.9.0 1.0.0-0 1.0.0-alpha 1.0.0-alpha.2 1.0.0-alpha.10 1.0.0-rc.1 1.0.0 1.0.1+build 1.10.0"),
        (semantic_order, "v0.0.0-20240101000000-ffff v0.0.0-20250101000000-aaaa v0.1.0 v2.0.0+incompatible"),
        (semantic_order, "7.1.0.beta1 7.1.0.rc2 7.1 7.1.0.1"),
        (python_order, "1.0.dev1 1.0a1 1.0rc1 1.0 1.0.post1 2024.1 1!0.1"),
        (composer_order, "2.4.0-dev 2.4.0-alpha1 2.4.0-b2 2.4.0-RC1 v2.4.0 2.4.0-p1 2.4.1"),
    ],
)
def test_versions_are_ordered_as_their_ecosystem_does(order, versions):
    assert all(order(lower) < order(higher) for lower, higher in pairwise(versions.split()))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("1.0.0 2.0.0", "1.1.0 2.1.0", ["pad goes up from 2.0.0 to 2.1.0", "pad goes up from 1.0.0 to 1.1.0"]),
        ("1.0.0 2.5.0", "2.1.0", ["pad goes down from 2.5.0 to 2.1.0", "pad 1.0.0 is removed"]),
        ("1.0.0 2.0.0", "2.0.0", ["pad 1.0.0 is removed"]),
        ("2.0.0", "1.0.0 2.0.0", ["pad 1.0.0 is added"]),
    ],
)
def test_several_versions_of_one_package_are_paired_by_series(before, after, expected):
    locks = (cargo(*(Pin("pad", version) for version in side.split())) for side in (before, after))
    assert said("Cargo.lock", *locks) == expected


def test_two_copies_that_change_places_are_a_downgrade_only_for_who_gets_the_older():
    def lock(top, nested, users):
        entries = {
            "": {"dependencies": dict.fromkeys(users, "*")},
            "node_modules/kept": {"version": "1.0.0", "dependencies": {"pad": "*"}},
            "node_modules/pad": {"version": top},
            f"node_modules/{nested[0]}/node_modules/pad": {"version": nested[1]},
        }
        return npm(entries=entries)

    swapped = lock("2.0.0", ("kept", "1.0.0"), ["pad"]), lock("1.0.0", ("kept", "2.0.0"), ["pad"])
    assert said(NPM, *swapped) == ["pad goes down from 2.0.0 to 1.0.0"]
    assert said(NPM, lock("2.0.0", ("kept", "1.0.0"), []), lock("1.0.0", ("other", "2.0.0"), [])) == []


WHEEL = 'wheels = [{{ url = "https://{}-py3-none-any.whl", hash = "sha256:ab" }}]\n'.format
SHA1 = npm(PAD).replace("sha512-", "sha1-x")
LOCAL_CRATE = '\n[[package]]\nname = "{}"\nversion = "{}"\n'.format


def from_git(commit):
    return npm(PAD._replace(content=None)).replace(PAD.tarball, GIT + commit)


def in_npm(old, new, count=1, **options):
    return NPM, npm(PAD, **options), npm(PAD, **options).replace(old, new, count)


PUBLIC = "registry.npmjs.org"
BUNDLER = {"node_modules/kept": {"version": "1.0.0", "bundleDependencies": ["pad"]}}


def pad_entry(version="1.9.1", at="node_modules/pad", beside=None, **fields):
    return npm(entries={**(beside or {}), at: {"version": version, "integrity": f"sha512-{version}", **fields}})


def crates(needs, *versions, own="0.1.0"):
    return cargo(*(Pin("pad", one) for one in versions)) + LOCAL_CRATE("shop", own) + f"dependencies = {needs}\n"


BOTH = ("0.9.0", "0.10.0")
IN_KEPT = "node_modules/kept/node_modules/pad"
SUBTLE = {
    "given the older crate": (("Cargo.lock", crates(["pad 0.10.0"], *BOTH), crates(["pad 0.9.0"], *BOTH)), "down"),
    "given the newer crate": (("Cargo.lock", crates(["pad 0.9.0"], *BOTH), crates(["pad 0.10.0"], *BOTH)), ""),
    "given both crates": (
        ("Cargo.lock", crates(["pad 0.10.0"], *BOTH), crates(["pad 0.10.0", "pad 0.9.0"], *BOTH)),
        "",
    ),
    "left with the older crate in a release": (
        ("Cargo.lock", crates(["pad 0.10.0"], *BOTH), crates(["pad"], "0.9.0", own="1.0.0")),
        "down",
    ),
    "marked as bundled": ((NPM, npm(PAD), pad_entry("1.2.0", inBundle=True, resolved="https://x/p")), "source down"),
    "marked as bundled, and nested": ((NPM, pad_entry(at=IN_KEPT), pad_entry("1.2.0", IN_KEPT, inBundle=True)), "down"),
    "marked as bundled for old npm": (
        in_npm('"version": "1.9.0"', '"bundled": true, "version": "1.2.0"', version=1),
        "source down",
    ),
    "in another package's tarball": (
        (NPM, npm(entries=BUNDLER), pad_entry("1.2.0", IN_KEPT, BUNDLER, inBundle=True)),
        "",
    ),
    "an alias with no address": ((NPM, pad_entry("1.9.0"), pad_entry(name="b")), "source up"),
    "an alias that ends": ((NPM, pad_entry(name="b"), pad_entry()), "source"),
    "an alias that loses its public address": (
        (NPM, pad_entry(name="b", resolved=Pin("b", "1.9.1", PUBLIC).tarball), pad_entry(name="b")),
        "",
    ),
    "a private address that is dropped": ((NPM, npm(PAD), pad_entry()), "source up"),
    "a private address that Yarn drops": (("yarn.lock", yarn(PAD), yarn(PAD).replace("  resolved", "  # ")), "source"),
    "a public address that is dropped": ((NPM, npm(PAD._replace(host=PUBLIC)), pad_entry()), "up"),
    "public addresses that are filled in": (
        (NPM, pad_entry("1.8.0"), npm(PAD._replace(host=PUBLIC), KEPT._replace(host=PUBLIC))),
        "added up",
    ),
    "a public package among private ones": ((NPM, npm(PAD), npm(PAD, KEPT._replace(host=PUBLIC))), "source added"),
    "a stronger algorithm": ((NPM, SHA1, npm(PAD)), ""),
    "a weaker algorithm": ((NPM, npm(PAD), SHA1), "hash"),
    "a second hash that would do as well": (in_npm("sha512-", "sha512-abc sha512-"), "hash"),
    "a first hash": ((NPM, npm(PAD._replace(content=None)), npm(PAD)), ""),
    "a newer format": ((NPM, npm(PAD, version=1), npm(PAD)), ""),
    "Yarn's new cache": (("yarn.lock", berry(PAD, cache="8"), berry(PAD._replace(content="zip"))), ""),
    "one checksum of another cache": (("yarn.lock", berry(PAD), berry(PAD).replace("10c0/", "9/")), "hash"),
    "an added wheel": (("uv.lock", uv(PAD), uv(PAD) + WHEEL("files.example.com/pad-1.9.0")), ""),
    "a wheel from elsewhere": (("uv.lock", uv(PAD), uv(PAD) + WHEEL(f"{ELSEWHERE}/pad-1.9.0")), "source"),
    "another package's wheel": (("uv.lock", uv(PAD), uv(PAD) + WHEEL("files.example.com/bad-1.9.0")), "source"),
    "another package's tarball": (in_npm("pad/-/pad", "bad/-/bad"), "source"),
    "an older tarball": (in_npm("pad-1.9.0.tgz", "pad-1.0.0.tgz"), "source"),
    "an alias": (
        in_npm(f'"resolved": "{PAD.tarball}', f'"name": "b", "resolved": "{Pin("b", "1.9.0").tarball}'),
        "source",
    ),
    "no TLS": (in_npm("https:", "http:"), "source"),
    "an archive in the repository": (in_npm(PAD.tarball, "file:pad.tgz"), "source"),
    "only new credentials": (in_npm("https://", "https://deploy@"), ""),
    "only the half that old npm reads": (
        (NPM, npm(PAD, version=2), "bad".join(npm(PAD, version=2).rsplit(HOME, 1))),
        "source",
    ),
    "to git": ((NPM, npm(PAD), from_git("a" * 40)), "source"),
    "to another commit": ((NPM, from_git("a" * 40), from_git("b" * 40)), "moved"),
    "from a commit to a branch": ((NPM, from_git("a" * 40), from_git("main")), "moved"),
    "a scoped package": ((NPM, npm(Pin("@acme/pad", "1.0.0")), npm(Pin("@acme/pad", "1.1.0"))), "up"),
    "the hash of a go.mod": (("go.sum", go(PAD), go(PAD).replace("mod h1:", "mod h1:x")), "hash"),
    "the project's own version": (("Cargo.lock", LOCAL_CRATE("shop", "2.0.0"), LOCAL_CRATE("shop", "1.0.0")), ""),
    "patched from a folder": (
        ("Cargo.lock", cargo(Pin("pad", "1.9.0", content=None)), LOCAL_CRATE("pad", "1.9.0")),
        "source",
    ),
    "lines that end in a carriage return": (("yarn.lock", yarn(PAD), yarn(PAD, KEPT).replace("\n", "\r")), "added"),
    "a new file": ((NPM, "", npm(KEPT, PAD, Pin("odd", "1.0.0", ELSEWHERE))), "source added added added"),
}


@pytest.mark.parametrize(("change", "kinds"), SUBTLE.values(), ids=SUBTLE)
def test_what_is_routine_and_what_only_looks_it(change, kinds):
    path, before, after = change
    listing = list_changes(path, path, before, after)
    assert (before != after, listing.fault) == (True, None)
    assert [entry.change.kind for entry in listing.entries] == kinds.split()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        *((path, "<<<<<<< HEAD\n" + write(PAD)) for path, write in FORMATS.values()),
        (NPM, "[]"),
        (NPM, npm(PAD).replace('"1.9.0"', "1.9")),
        (NPM, "[" * 100_000),
        ("pnpm-lock.yaml", "[" * 100_000),
        ("pnpm-lock.yaml", "lockfileVersion: &a '9.0'\nother: *a\n"),
        ("uv.lock", '[[package]]\nname = "pad"\nsource = {}\n'),
    ],
    ids=lambda value: value[:18],
)
def test_a_file_of_another_shape_has_a_fault_and_no_list(path, text):
    listing = list_changes(path, path, "", text)
    assert ("does not parse" in listing.fault, listing.needs_reading) == (True, True)


@pytest.mark.parametrize("write", [yarn, berry])
@pytest.mark.parametrize(
    "user", ["kq83jfLs", "kq83jfLs:", "deploy:kq83jfLs", "bob@corp.com:kq83jfLs", "a@kq83jfLs", "git@a:b'kq83jfLs"]
)
def test_credentials_are_in_neither_the_list_nor_its_lines(write, user):
    after = write(PAD._replace(host=f"{user}@{ELSEWHERE}"))
    listing = list_changes(
        "yarn.lock", "yarn.lock", write(PAD), after.replace(f"@{ELSEWHERE}%2F", f"%40{ELSEWHERE}%2F")
    )
    assert (listing.entries[0].change.after, "kq83jfLs" in str(listing)) == (f"https://{ELSEWHERE}", False)


def test_masking_leaves_the_host_and_the_user_that_everyone_has_for_git():
    assert mask_lock(f"{GIT}abc https://a@b@{HOME}/@acme/pad") == f"{GIT}abc https://{LABEL}@{HOME}/@acme/pad"


def test_a_removed_package_needs_no_reading_but_a_deleted_file_does():
    assert [list_changes(NPM, NPM, npm(KEPT, PAD), after).needs_reading for after in (npm(KEPT), "")] == [False, True]


def test_a_long_list_keeps_what_is_not_routine_and_counts_the_rest():
    def lock(version, host=HOME, last="2.0.0"):
        return npm(*(Pin(f"p{number:03}", version, host) for number in range(MAX_LISTED + 10)), Pin("z", last))

    listing = list_changes(NPM, NPM, lock("1.0.0"), lock("1.1.0", last="1.0.0"))
    assert (listing.entries[0].change.kind, listing.left_off, listing.overflows) == ("down", ("up",) * 11, False)
    assert list_changes(NPM, NPM, lock("1.1.0"), lock("1.0.0")).overflows
    assert said(NPM, lock("1.0.0"), lock("1.0.0", ELSEWHERE)) == [
        f"New source for p000, p001, p002 and 307 more: https://{ELSEWHERE}, in place of https://{HOME}"
    ]
