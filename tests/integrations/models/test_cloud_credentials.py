"""Each cloud renews credentials through a client of its own, with its own setting for certificate authorities."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from review.errors import AccessDenied
from service.models import open_models
from tests.fakes.tls import Authority
from tests.integrations.models.test_claude import ask

ASSUMED = """<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
<AccessKeyId>{key}</AccessKeyId><SecretAccessKey>dummy</SecretAccessKey><SessionToken>dummy</SessionToken>
<Expiration>2100-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleWithWebIdentityResult>
</AssumeRoleWithWebIdentityResponse>"""


class Issuer(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        key = self.server.key
        body = (
            json.dumps({"access_token": key, "expires_in": 3600}) if self.path == "/token" else ASSUMED.format(key=key)
        )
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture
def issuer(model, authority):
    with HTTPServer(("127.0.0.1", 0), Issuer) as server:
        server.key, server.socket = model.key, authority.context().wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


def role(file, issuer):
    file.write_text("dummy")
    return {
        "AWS_ACCESS_KEY_ID": "",
        "AWS_ROLE_ARN": "arn:aws:iam::123456789012:role/tercet",
        "AWS_WEB_IDENTITY_TOKEN_FILE": file,
        "AWS_ENDPOINT_URL": issuer,
        "AWS_MAX_ATTEMPTS": 1,
    }


def service_account(file, issuer):
    key = rsa.generate_private_key(65537, 2048).private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    account = {"type": "service_account", "client_email": "tercet@shop.test", "project_id": "shop"}
    file.write_text(json.dumps(account | {"private_key": key.decode(), "token_uri": f"{issuer}/token"}))
    return {"TERCET_VERTEX_TOKEN": "", "GOOGLE_APPLICATION_CREDENTIALS": file}


@pytest.mark.parametrize(
    ("name", "identity", "setting"),
    [("bedrock", role, "AWS_CA_BUNDLE"), ("vertex", service_account, "REQUESTS_CA_BUNDLE")],
)
async def test_the_setting_that_an_untrusted_issuer_names_cures_it(
    use, issuer, authority, tmp_path, name, identity, setting
):
    variables = identity(tmp_path / "identity", issuer)
    async with open_models(use(name, **variables)) as models:
        with pytest.raises(AccessDenied, match=f"renew the credentials.*not trusted.*{setting}"):
            await ask(models.provider)

    async with open_models(use(name, **variables, **{setting: authority.file})) as models:
        assert (await ask(models.provider)).stop == "answered"
