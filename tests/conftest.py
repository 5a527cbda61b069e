import os

import pytest
from hypothesis import HealthCheck, Phase, settings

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
    for name in [name for name in os.environ if name.startswith(("OPENCLAW_", "CLAWDBOT_", "MOLTBOT_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("OPENCLAW_HOME", str(tmp_path_factory.getbasetemp() / "no-home"))


@pytest.fixture
def root(tmp_path):
    """An empty workspace folder on disk."""
    (tmp_path / "ws").mkdir()
    return tmp_path / "ws"
