import json
import subprocess
import sys

import pytest

from tests.model_server import ModelServer
from tests.needs import ROOT
from tests.pages.seed import chinese_reply
from tests.site_fixtures import Site, model_env


@pytest.fixture(scope="module")
def seeded_site(tmp_path_factory):
    """A real server. Until `critic` is released, one review runs and another waits."""
    folder = tmp_path_factory.mktemp("pages")
    with ModelServer() as model:
        model.reply = lambda call: chinese_reply(call.prompt)
        site = Site(folder)
        site.critic = model.hold("objection")
        command = [sys.executable, "-m", "tests.pages.seed"]
        site.seeded = json.loads(subprocess.check_output(command, env=site.env, cwd=ROOT))
        site.env |= model_env(model.url) | {
            "VENUS_REVIEWS_AT_ONCE": "1",
            "VENUS_CALL_TIMEOUT": "300",
            "VENUS_OPEN_SIGNUP": "true",
            "VENUS_DAILY_CAP": "100",
        }
        try:
            site.start()
            site.critic.wait(timeout=90)
            yield site
        finally:
            site.kill()
