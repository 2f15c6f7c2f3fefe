"""What each provider refuses, and what Tercet does about it."""

import json

import pytest

from review.errors import AccessDenied
from service.models import open_models
from tests.fakes.model import FakeModel, Stop, Tools, report
from tests.fakes.model.script import default
from tests.fakes.tls import Authority
from tests.integrations.models.test_claude import ask
from tests.stories import BUG, BUGGY, SOUND

EVERY = pytest.mark.parametrize("name", ["anthropic", "bedrock", "vertex", "openai"])
ARN = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3"


def statuses(model):
    return [call.status for call in model.calls]


@pytest.mark.filterwarnings("ignore:The model .* is deprecated")
@pytest.mark.parametrize(
    ("name", "spelling", "takes_effort"),
    [
        ("anthropic", "claude-haiku-4-5", False),
        ("anthropic", "claude-sonnet-4-5-20250929", False),
        ("anthropic", "claude-sonnet-4-20250514", False),
        ("anthropic", "claude-opus-4-1", False),
        ("anthropic", "claude-3-7-sonnet-latest", False),
        ("anthropic", "anthropic/claude-haiku-4.5", False),
        ("bedrock", "eu.anthropic.claude-haiku-4-5-20251001-v1:0", False),
        ("bedrock", "global.anthropic.claude-sonnet-4-5-20250929-v1:0", False),
        ("vertex", "claude-sonnet-4-5@20250929", False),
        ("vertex", "claude-opus-4@20250514", False),
        ("anthropic", "claude-opus-4-5-20251101", True),
        ("anthropic", "claude-sonnet-4-6", True),
        ("bedrock", "global.anthropic.claude-haiku-5-5", True),
    ],
)
async def test_effort_goes_only_to_models_that_take_it(model, use, name, spelling, takes_effort):
    async with open_models(use(name, TERCET_MODEL=spelling, TERCET_MODEL_PRICE="1,5")) as models:
        await ask(models.provider, model=models.model.name)
    assert [(call.status, "effort" in call.body["output_config"]) for call in model.calls] == [(200, takes_effort)]


async def test_an_alias_for_a_model_without_effort_is_refused_once(model, use):
    model.aliases[ARN] = "claude-haiku-4-5"
    async with open_models(use("bedrock")) as models:
        for _ in range(2):
            await ask(models.provider, model=ARN)
    assert statuses(model) == [400, 200, 200]


@pytest.mark.parametrize(
    ("spelling", "serves", "old_server", "expected"),
    [
        ("o4-mini", "o4-mini", None, [200, 200]),
        ("gpt-5.1", "gpt-5.1", None, [200, 200]),
        ("our-deployment", "gpt-5", None, [400, 200, 200]),
        ("local", "qwen", "ignores", [200, 200]),
        ("gpt-oss-20b", "gpt-oss-20b", "ignores", [200, 200]),
        ("local", "qwen", "refuses", [200, 200]),
        ("gpt-5", "qwen", "refuses", [400, 200, 200]),
    ],
)
async def test_every_chat_server_gets_a_limit_that_it_heeds(model, use, spelling, serves, old_server, expected):
    model.aliases[spelling], model.old_chat_server = serves, old_server
    model.on("*", "words " * 1_000)
    async with open_models(use("openai")) as models:
        replies = [await ask(models.provider, 100, model=spelling) for _ in range(2)]
    assert [(reply.stop, reply.usage.output_tokens) for reply in replies] == [("ran_out", 100)] * 2
    assert statuses(model) == expected


async def test_a_server_may_refuse_both_the_limit_and_the_tools(model, use):
    model.aliases["ours"], model.takes_tools = "o3", False
    async with open_models(use("openai")) as models:
        for _ in range(2):
            await ask(models.provider, model="ours")
    assert statuses(model) == [400, 400, 200, 200]


def test_a_reasoning_model_reviews_with_room_to_reason(tercet, model, use, shop):
    use("openai", TERCET_MODEL="gpt-5", TERCET_MODEL_PRICE="")
    shop.commit(SOUND)
    assert tercet.review(shop.path)["verdict"] == "APPROVE"
    assert all(call.body["max_tokens"] > 4_000 for call in model.calls)


def test_a_key_that_spans_workspaces_needs_one_named(tercet, model, shop):
    model.workspace = "wrkspc_01Shop"
    shop.commit(SOUND)
    for wrong in ("", "wrkspc_02Other", "two words"):
        result = tercet("review", shop.path, ANTHROPIC_WORKSPACE_ID=wrong)
        assert (result.code, "ANTHROPIC_WORKSPACE_ID" in result.err) == (2, True)
    assert tercet.review(shop.path, ANTHROPIC_WORKSPACE_ID=model.workspace)["verdict"] == "APPROVE"


async def test_a_policy_against_structured_outputs_names_the_value_to_allow(model, use):
    model.policy_forbids_schemas = True
    value = "publishers/anthropic/models/claude-sonnet-4-5:structured_outputs"
    async with open_models(use("vertex")) as models:
        with pytest.raises(AccessDenied, match=f"allow {value} in constraints/vertexai.allowedPartnerModelFeatures"):
            await ask(models.provider, model="claude-sonnet-4-5@20250929")


@pytest.mark.parametrize(
    ("name", "why"), [("anthropic", "cyber: It looks like an exploit"), ("openai", "the server's content filter")]
)
def test_a_refusal_is_not_asked_again_and_says_why(tercet, model, use, shop, name, why):
    details = {"type": "refusal", "category": "cyber", "explanation": "It looks like\nan exploit."}
    model.on("security", [Stop("refusal", details=details), None])
    use(name)
    shop.commit(SOUND)
    review = tercet.review(shop.path)
    assert (review["verdict"], review["files"][0]["reason"]) == ("NEEDS_HUMAN", f"the model refused ({why})")
    assert [call.role for call in model.calls].count("security") == 1


@pytest.mark.parametrize("name", ["anthropic", "openai"])
def test_reasoning_before_an_answer_or_a_lookup_costs_no_repair(tercet, model, use, shop, name):
    def after_a_draft(answer):
        return lambda call: f'<think>{{"score": 10, "findings": []}}</think>\n```json\n{json.dumps(answer(call))}\n```'

    lookup = Tools(("read_file", '<think>{"path": "cart.py"}</think>{"path": "stats.py"}'))
    model.on("*", after_a_draft(default))
    model.on("quality", [lookup, after_a_draft(report(BUG))])
    use(name)
    shop.commit(BUGGY)

    assert tercet.review(shop.path)["verdict"] == "REQUEST_CHANGES"
    assert sorted(call.role for call in model.calls) == ["fixer", "quality", "quality", "security", "tests", "verifier"]
    assert any("def average" in result for call in model.calls for result in call.results)


class TestBehindAPrivateAuthority:
    @pytest.fixture
    def authority(self, tmp_path):
        return Authority(tmp_path)

    @pytest.fixture
    def model(self, authority):
        with FakeModel(authority.context()) as fake:
            yield fake

    @EVERY
    def test_the_setting_that_the_error_names_cures_it(self, tercet, use, shop, authority, name):
        use(name)
        shop.commit(SOUND)
        result = tercet("review", shop.path)
        assert (result.code, "certificate is not trusted" in result.err, "SSL_CERT_FILE" in result.err) == (
            2,
            True,
            True,
        )
        assert tercet.review(shop.path, SSL_CERT_FILE=authority.file)["verdict"] == "APPROVE"

    @EVERY
    @pytest.mark.parametrize("file", ["absent.pem", "shop/cart.py"])
    def test_a_file_without_certificates_is_named(self, tercet, use, shop, tmp_path, name, file):
        use(name)
        shop.commit(SOUND)
        result = tercet("review", shop.path, SSL_CERT_FILE=tmp_path / file)
        assert (result.code, "SSL_CERT_FILE names no readable file" in result.err) == (2, True)
