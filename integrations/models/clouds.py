"""Claude on Amazon Bedrock and on Google's Vertex AI, with the credentials that each cloud's SDK finds."""

from typing import TYPE_CHECKING, Any, cast

from integrations.certificates import certificate_problem
from integrations.models.claude import Claude, transport
from integrations.models.conversation import Reply, Request, Started, Wrote, ignore_output
from integrations.models.failures import Failures, require_extra
from review.errors import AccessDenied, Outage, TercetError

if TYPE_CHECKING:
    from anthropic import AsyncAnthropicBedrock, AsyncAnthropicVertex


class Cloud(Claude):
    name: str
    authorities_setting: str
    """Where the credentials library, which has an HTTP client of its own, finds certificate authorities."""

    def __init__(self, failures: Failures, region: str, base_url: str | None) -> None:
        super().__init__(failures.key)
        self._failures, self._region, self._private_url = failures, region, base_url

    async def complete(
        self, request: Request, max_tokens: int, started: Started, wrote: Wrote = ignore_output
    ) -> Reply:
        try:
            return await super().complete(request, max_tokens, started, wrote)
        except TercetError:
            raise
        except Exception as error:
            raise self._credentials_failure(error) or error from None

    def _credentials_failure(self, error: Exception) -> Outage | None:
        """Explains an error of the credentials library, or returns None for any other.

        Credentials are found and renewed in the course of a request, by a library with errors of its own.
        """
        raise NotImplementedError

    def _no_credentials(self, error: Exception) -> AccessDenied:
        failures = self._failures
        return AccessDenied(
            "model", f"{failures.key_setting} is unusable ({failures.quote(error)}). {failures.key_advice}."
        )

    def _no_connection(self, error: Exception, model: str) -> Outage:
        # The SDK reports a failed connection of the credentials library as its own.
        if isinstance(error.__cause__, self._library_error()):
            return self._no_renewal(error)
        return super()._no_connection(error, model)

    def _library_error(self) -> type[Exception]:
        """The base of the credentials library's errors."""
        raise NotImplementedError

    def _no_renewal(self, error: Exception) -> Outage:
        cause = f"{self.name} could not be reached to renew the credentials."
        if problem := certificate_problem(error, self.authorities_setting):
            return AccessDenied("model", f"{cause} {problem}")
        return Outage("model", f"{cause} Check the network.")

    def _transport(self) -> dict[str, Any]:
        return transport(self._failures.checked_url(self._private_url) if self._private_url else None)


class Bedrock(Cloud):
    name, authorities_setting = "AWS", "AWS_CA_BUNDLE"

    def __init__(self, region: str, base_url: str | None = None) -> None:
        require_extra("bedrock", "boto3")
        advice = "Give Tercet a role, or set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
        super().__init__(Failures("The AWS identity", "TERCET_CLOUD_URL", key_advice=advice), region, base_url)

    def _client(self) -> "AsyncAnthropicBedrock":
        from anthropic import AsyncAnthropicBedrock

        return AsyncAnthropicBedrock(aws_region=self._region, **self._transport())

    def _stream_errors(self) -> tuple[type[Exception], ...]:
        from botocore.eventstream import ParserError

        return (*super()._stream_errors(), ParserError)

    def _library_error(self) -> type[Exception]:
        from botocore.exceptions import BotoCoreError

        return cast(type[Exception], BotoCoreError)

    def _credentials_failure(self, error: Exception) -> Outage | None:
        from anthropic import AnthropicError
        from botocore import exceptions

        if isinstance(error, exceptions.ConnectionError | exceptions.HTTPClientError):
            return self._no_renewal(error)
        unusable = exceptions.BotoCoreError, exceptions.ClientError, AnthropicError, RuntimeError
        return self._no_credentials(error) if isinstance(error, unusable) else None


class Vertex(Cloud):
    name, authorities_setting = "Google", "REQUESTS_CA_BUNDLE"

    def __init__(self, project: str, region: str, base_url: str | None = None, token: str | None = None) -> None:
        require_extra("vertex", "google.auth.transport.requests")
        advice = "Attach a service account, or set GOOGLE_APPLICATION_CREDENTIALS or a fresh TERCET_VERTEX_TOKEN"
        super().__init__(Failures("The Google identity", "TERCET_CLOUD_URL", token or "", advice), region, base_url)
        self._project = project

    def _client(self) -> "AsyncAnthropicVertex":
        from anthropic import AsyncAnthropicVertex

        token = self._failures.checked_key() if self._failures.key else None
        return AsyncAnthropicVertex(
            project_id=self._project, region=self._region, access_token=token, **self._transport()
        )

    def _library_error(self) -> type[Exception]:
        from google.auth.exceptions import GoogleAuthError

        return GoogleAuthError

    def _credentials_failure(self, error: Exception) -> Outage | None:
        from anthropic import AnthropicError
        from google.auth.exceptions import GoogleAuthError, TransportError

        if isinstance(error, TransportError) or getattr(error, "retryable", False):
            return self._no_renewal(error)
        return self._no_credentials(error) if isinstance(error, GoogleAuthError | AnthropicError) else None
