import os

import pytest

from service.settings import load


@pytest.fixture
def use(model, monkeypatch, tmp_path):
    """Settings for a provider, with dummy credentials and every other source of them shut."""
    for name in [name for name in os.environ if name.startswith(("AWS_", "GOOGLE_", "GCE_", "CLOUDSDK_"))]:
        monkeypatch.delenv(name)
    files = ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG", "GOOGLE_APPLICATION_CREDENTIALS")
    shut = dict.fromkeys((*files, "CLOUDSDK_CONFIG"), tmp_path / "absent")
    shut |= {"AWS_EC2_METADATA_DISABLED": "true", "NO_GCE_CHECK": "true"}
    shut |= dict.fromkeys(("GCE_METADATA_HOST", "GCE_METADATA_IP"), model.url.removeprefix("http://"))
    own = {
        "anthropic": {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": model.key},
        "bedrock": {"TERCET_CLOUD_URL": model.url, "AWS_ACCESS_KEY_ID": model.key, "AWS_SECRET_ACCESS_KEY": "dummy"},
        "vertex": {"TERCET_CLOUD_URL": f"{model.url}/v1", "TERCET_VERTEX_TOKEN": model.key},
        "openai": {"OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_API_KEY": model.key, "TERCET_MODEL": "local"},
    }
    own["vertex"]["TERCET_VERTEX_PROJECT"], own["openai"]["TERCET_MODEL_PRICE"] = "shop", "0,0"

    def configure(name, **changes):
        chosen = {"TERCET_PROVIDER": name, "TERCET_CLOUD_REGION": "us-east-1"}
        for variable, value in (shut | chosen | own[name] | changes).items():
            monkeypatch.setenv(variable, str(value))
        return load({})

    return configure
