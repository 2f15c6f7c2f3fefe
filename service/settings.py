"""The operator's settings: from flags, then the environment, then an env file if one is named."""

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator

from integrations.settings import site
from integrations.text import decode
from review.errors import BadInput
from service import names
from service.forges import KINDS, ForgeSettings

UNPREFIXED = ("ANTHROPIC_", "OPENAI_", *(name for kind in KINDS for name in (kind.url_variable, kind.token_variable)))
"""Variables that other tools read too. The rest begin with `TERCET_`."""
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
NotNegative = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Settings(ForgeSettings):
    anthropic_api_key: SecretStr | None = Field(None, description="The key for Anthropic's API.")
    anthropic_base_url: str | None = Field(None, description="Another address for Anthropic's API.")
    anthropic_workspace_id: str | None = Field(
        None, pattern=r"^[A-Za-z0-9_-]+$", description="The workspace to act in, for a key that spans several."
    )
    webhook_secret: SecretStr | None = Field(None, description="Turns on /webhook, which only wakes the poller.")
    openai_api_key: SecretStr | None = Field(
        None, description="The key for an OpenAI-compatible server, if it has one."
    )
    openai_base_url: str | None = Field(None, description="That server, such as http://127.0.0.1:8080/v1.")

    repos: tuple[str, ...] = Field((), description=f"What to watch, separated by commas: a path, {names.forms()}.")
    home: Path = Field(default_factory=lambda: user_data_path("tercet"), description="The folder for data and caches.")
    search_model: str | None = Field(None, description="The embedding model of search by meaning.")
    database_url: SecretStr | None = Field(None, description="PostgreSQL. Without it, a private cluster is used.")
    listen: str = Field("127.0.0.1:8420", description="The daemon's HTTP address, as HOST:PORT.")
    console_url: str | None = Field(None, description="The console's public address, for summaries to link to.")

    provider: Literal["anthropic", "bedrock", "vertex", "openai"] = Field(
        "anthropic", description="Who serves the models."
    )
    cloud_region: str | None = Field(None, pattern=r"^[a-z0-9-]+$", description="The region of Bedrock or Vertex.")
    cloud_url: str | None = Field(None, description="Another address for Bedrock or Vertex.")
    vertex_project: str | None = Field(None, description="The Google Cloud project.")
    vertex_token: SecretStr | None = Field(None, description="An access token, in place of Google's credentials.")
    tracing: bool = Field(False, description="Send traces to LangSmith.")
    model: str = Field("claude-sonnet-5-5", description="The reviewing model, or `none` for static checks alone.")
    fix_model: str = Field("claude-haiku-5-5", description="The cheaper model that writes fixes and tests.")
    model_price: str | None = Field(None, description="USD per million tokens, as INPUT,OUTPUT[,READ,WRITE].")
    fix_model_price: str | None = Field(None, description="The same, for the fix model.")
    context_tokens: int | None = Field(None, ge=2_000, description="The model's context size, in tokens.")
    model_wait_seconds: NotNegative = Field(
        120, le=3600, description="How long a single review or audit waits for a busy model."
    )
    review_budget_usd: Positive = Field(0.5, description="The most that one review may cost.")
    pull_request_budget_usd: Positive = Field(5, description="The most that one change may cost, replies included.")
    daily_budget_usd: Positive | None = Field(None, description="The most to spend in one day (UTC).")
    monthly_budget_usd: Positive = Field(500, description="The most to spend in one month (UTC).")
    tier: Literal["fast", "standard", "strict"] | None = Field(
        None, description="How deep reviews go: fast, standard or strict. It overrides the team's rules."
    )
    reply_budget_usd: Positive = Field(0.25, description="The most that one answer to a comment may cost.")
    max_replies: int = Field(20, ge=0, description="The most comments that a model reads on one change; 0 for none.")
    max_revisions: int = Field(3, ge=0, le=20, description="The most rounds spent on settling doubts.")
    proof_envs: tuple[tuple[str | None, Path], ...] = Field(
        (), description="Where findings are proved by running a test, as REPO=ENV, separated by commas."
    )
    prove_forks: bool = Field(False, description="Run tests on changes from forks too.")
    proof_seconds: int = Field(30, ge=1, le=600, description="How long one run of a test may take.")

    mode: Literal["shadow", "advise", "gate"] = Field(
        "advise", description="`shadow` posts nothing, `advise` never blocks, `gate` does."
    )
    send_approvals: bool = Field(False, description="Send a real approval for APPROVE.")
    notify_url: SecretStr | None = Field(None, description="A Slack-compatible webhook for escalations.")
    remind_seconds: NotNegative = Field(86_400, description="The wait before the one reminder; 0 sends none.")

    poll_seconds: Positive = Field(60, description="The time between polls.")
    settle_seconds: NotNegative = Field(30, description="The wait after a push, in case another follows.")
    stall_seconds: Positive = Field(30, description="The silence after which a worker counts as dead.")
    drain_seconds: NotNegative = Field(20, description="How long running reviews get to finish after SIGTERM.")
    backlog: int = Field(10, ge=0, description="How many open changes are reviewed when a repository is first seen.")
    retention_days: Positive = Field(30, description="How long prompts, cached answers and idle mirrors are kept.")
    concurrency: int = Field(3, ge=1, le=100, description="How many reviews run at once.")

    @property
    def static_only(self) -> bool:
        return self.model.lower() == "none"

    @property
    def has_model(self) -> bool:
        """Whether there is a model to ask. Providers other than Anthropic find their own credentials, or need none."""
        return not self.static_only and (self.provider != "anthropic" or self.anthropic_api_key is not None)

    @property
    def vouching(self) -> str | None:
        """The setting, if any, by which a review can let a change merge."""
        return "TERCET_MODE=gate" if self.mode == "gate" else "TERCET_SEND_APPROVALS" if self.send_approvals else None

    @property
    def address(self) -> tuple[str, int]:
        host, _, port = self.listen.rpartition(":")
        return host.strip("[]"), int(port)

    def console_page(self, review_id: str) -> str | None:
        return f"{self.console_url}/reviews/{review_id}" if self.console_url else None

    def without_model(self) -> Self:
        """The settings for static checks alone, which may neither gate nor approve a change."""
        return self.but(model="none", mode="advise" if self.mode == "gate" else self.mode, send_approvals=False)

    @field_validator("repos", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        return [name.strip() for name in re.split(r"[,\n]", value) if name.strip()] if isinstance(value, str) else value

    @field_validator("proof_envs", mode="before")
    @classmethod
    def _pairs(cls, value: Any) -> Any:
        if isinstance(value, str):
            value = [[part.strip() for part in pair.split("=", 1)] for pair in cls._split(value)]
            if not all(len(pair) == 2 and all(pair) and "*" not in pair[0] for pair in value):
                raise ValueError("should name each repository with its folder, such as acme/shop=/srv/envs/shop")
        # Unlike `Path`, this leaves an unknown user's `~name` as it is, and does not raise.
        return [(name, Path(os.path.expanduser(folder)).absolute()) for name, folder in value]  # noqa: PTH111

    @field_validator("mode", "provider", "tier", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value

    @field_validator("home")
    @classmethod
    def _absolute(cls, value: Path) -> Path:
        return value.expanduser().absolute()

    @field_validator("listen")
    @classmethod
    def _host_and_port(cls, value: str) -> str:
        if not (match := re.fullmatch(r"\S+:(\d{1,5})", value)) or int(match[1]) > 65_535:
            raise ValueError("should be HOST:PORT, such as 127.0.0.1:8420")
        return value

    @field_validator("console_url")
    @classmethod
    def _public_address(cls, value: str | None) -> str | None:
        if value is None:
            return None
        if address := site(value):
            return address
        raise ValueError("should look like https://tercet.example.com, with no user, password or query in it")


def variable(name: str) -> str:
    return name.upper() if name.upper().startswith(UNPREFIXED) else f"TERCET_{name.upper()}"


def load(flags: Mapping[str, object], env_file: Path | None = None) -> Settings:
    return parse(flags, environment(env_file))


def environment(env_file: Path | None) -> dict[str, str]:
    """The variables, over those in the env file. One that is empty counts as not set."""
    return _filled(_read_env_file(env_file) if env_file else {}) | _filled(os.environ)


def parse(flags: Mapping[str, object], variables: Mapping[str, str]) -> Settings:
    values = {name: variables[variable(name)] for name in Settings.model_fields if variable(name) in variables}
    try:
        return Settings.model_validate(values | dict(flags))
    except ValidationError as error:
        fault = error.errors()[0]
        problem = re.sub(r"^(Input |Value error, )", "", fault["msg"]).partition(", unable")[0]
        name = str(fault["loc"][0])
        where = f"The flag for {variable(name)}" if name in flags else variable(name)
        quoted = "" if name.endswith("_url") else f", not {fault['input']!r}"  # An address may hold a password.
        raise BadInput(f"{where} {problem}{quoted}.") from None


def _filled(variables: Mapping[str, str | None]) -> dict[str, str]:
    return {name.upper(): value.strip() for name, value in variables.items() if value and value.strip()}


def _read_env_file(path: Path) -> dict[str, str | None]:
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise BadInput(f"Cannot read the env file {path}: {error.strerror}. Check --env-file.") from None
    if text is None:
        raise BadInput(f"The env file {path} is not text. Write one NAME=value on each line.")
    return dotenv_values(stream=io.StringIO(text, newline=None), interpolate=False)
