import os

import postgres_server
import pytest
from clawhub_server import ClawHubServer
from hypothesis import HealthCheck, Phase, settings
from model_server import ModelServer, serving
from support import needs, skill

import openclaw_core as oc

# Nothing in a test may report to a vendor.
os.environ |= {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "OTEL_SDK_DISABLED": "true",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "AWS_EC2_METADATA_DISABLED": "true",
}

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=3000)
settings.register_profile(
    "search", settings.get_profile("thorough"), phases=[Phase.generate], max_examples=1500
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def no_real_install(tmp_path_factory, monkeypatch):
    """No test may find the OpenClaw of whoever runs it."""
    for name in [
        name for name in os.environ if name.startswith(("OPENCLAW_", "CLAWDBOT_", "MOLTBOT_", "CLAWHUB_"))
    ]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("OPENCLAW_HOME", str(tmp_path_factory.getbasetemp() / "no-home"))


@pytest.fixture
def root(tmp_path):
    """An empty workspace folder on disk."""
    (tmp_path / "ws").mkdir()
    return tmp_path / "ws"


@pytest.fixture
def model(monkeypatch):
    """A scripted model, which every SDK finds through its usual variables."""
    with serving(ModelServer()) as server:
        for vendor, url in (("OPENAI", f"{server.url}/v1"), ("ANTHROPIC", server.url)):
            monkeypatch.setenv(f"{vendor}_BASE_URL", url)
            monkeypatch.setenv(f"{vendor}_API_KEY", "none")
        yield server


@pytest.fixture
def registry(monkeypatch):
    """A ClawHub with one skill, which is found through the usual variables."""
    with serving(ClawHubServer()) as server:
        for name in ("CLAWHUB_URL", "CLAWHUB_GITHUB_CODELOAD_BASE_URL"):
            monkeypatch.setenv(name, server.url)
        server.publish("ann", "tides", "1.0.0", {"SKILL.md": skill("tides")})
        yield server


@pytest.fixture(scope="session")
def s3():
    """The storage options of an S3 server on loopback, which has a bucket named `bucket`."""
    import s3fs
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    options = {
        "endpoint_url": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "key": "none",
        "secret": "none",
    }
    s3fs.S3FileSystem(**options).mkdir("bucket")
    yield options
    server.stop()


@pytest.fixture(scope="session")
def postgres():
    needs(postgres_server.programs(), "PostgreSQL")
    with postgres_server.PostgresServer() as server:
        yield server


@pytest.fixture
def database(postgres):
    """Makes hosts of one new tenant, each with connections of its own."""
    tenant, made = os.urandom(8).hex(), []

    def connect(**options):
        made.append(oc.PostgresHost(postgres.dsn, **{"tenant": tenant} | options))
        return made[-1]

    yield connect
    for host in made:
        host.close()


@pytest.fixture(scope="session")
def sentence_model(tmp_path_factory):
    try:
        return oc.LocalEmbedder("Xenova/all-MiniLM-L6-v2", tmp_path_factory.mktemp("vectors"))
    except oc.UsageError:
        if os.environ.get("CI"):
            raise
        pytest.skip("the model cannot be downloaded")


@pytest.fixture
def running(root, model):
    """A gateway to `start`, whose model refuses what a provider would."""
    from gateway_support import Running

    harness = Running(root, model)
    with harness.loop:
        yield harness
    assert model.refused == []
