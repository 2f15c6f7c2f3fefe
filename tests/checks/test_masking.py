from checks.masking import MaskedSource
from checks.secrets import MASK_MARK
from integrations.git.patch import open_patch
from tests.checks.samples import github_token, key_body, pem


async def test_no_view_of_the_code_shows_a_secret(change):
    heading, removed, context, added = tokens = [github_token(seed) for seed in range(4)]
    text = f'def connect({"_" * 40}="{heading}"):\n' + "    pass\n" * 9 + f'    a = "{context}"\n'
    source = MaskedSource(
        await change({"a.py": f'{text}    b = "{removed}"\n'}, {"a.py": f'{text}    b = "{added}"\n'})
    )
    views = [
        await source.diff(),
        await source.read("a.py"),
        await source.read("a.py", before=True),
        await source.read_trusted("a.py"),
        await source.search("b = "),
    ]
    for view in map(repr, views):
        assert MASK_MARK in view
        assert not any(token[:12] in view for token in tokens)
    assert await source.diff() is views[0]


async def test_the_middle_of_a_private_key_is_masked(change):
    body = key_body()
    edited = [*body[:10], key_body(2)[0], *body[11:]]
    source = MaskedSource(await change({"id.pem": pem(body)}, {"id.pem": pem(edited)}))
    shown = repr([await source.diff(), await source.search("a")])
    assert MASK_MARK in shown
    assert not any(line[:12] in shown for line in body + edited)


async def test_a_bare_patch_of_the_end_of_a_private_key_is_masked():
    heading, *tail = pem(key_body()).split("\n")[-5:-1]
    context = "".join(f" {line}\n" for line in tail)
    patch = f"--- a/id.pem\n+++ b/id.pem\n@@ -21,3 +21,4 @@ {heading}\n{context}+# rotated\n"
    _, source = open_patch(patch.encode(), "key.patch")
    shown = repr(await MaskedSource(source).diff())
    assert "# rotated" in shown
    assert not any(line[:12] in shown for line in key_body())


async def test_a_secret_cannot_be_spelled_out_by_searching(change):
    source = MaskedSource(await change({}, {"a.py": f'key = "{github_token()}"\n'}))
    assert await source.search(github_token()[:6]) == []
    assert len(await source.search("key")) == 1


async def test_another_secret_makes_another_patch(change):
    sources = [await change({}, {"a.py": f'key = "{github_token(seed)}"\n'}) for seed in (1, 1, 2)]
    first, same, other = [(await MaskedSource(source).diff())[0].patch for source in sources]
    assert first == same != other
