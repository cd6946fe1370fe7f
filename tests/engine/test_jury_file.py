import pytest

from venus import Misconfigured
from venus_site.config import Config
from venus_site.jury import build_engine


@pytest.fixture
def engine_from(tmp_path, model_server):
    def build(toml, encoding="utf-8"):
        (tmp_path / "jury.toml").write_text(toml, encoding, newline="\r\n")
        settings = {"model": "main", "base_url": model_server.url, "api_key": "main-key"}
        config = Config(
            _env_file=None, provider="openai", jury_file=tmp_path / "jury.toml", **settings
        )
        return build_engine(config)

    return build


async def test_a_seat_inherits_the_endpoint_and_its_key(engine_from, model_server, picture):
    await engine_from('[seats.critic]\nmodel = "sharp"\n', "utf-8-sig").review(picture)

    [call] = model_server.calls_for("objection")
    assert (call.body["model"], call.headers["authorization"]) == ("sharp", "Bearer main-key")
    assert model_server.calls_for("proposal")[0].body["model"] == "main"


async def test_the_key_does_not_follow_a_seat_to_another_endpoint(
    engine_from, model_server, picture
):
    elsewhere = model_server.url.replace("127.0.0.1", "localhost")

    await engine_from(f'[seats.critic]\nmodel = "m"\nbase_url = "{elsewhere}"\n').review(picture)

    assert "main-key" not in str(model_server.calls_for("objection")[0].headers)


async def test_a_substitute_serves_every_seat(engine_from, model_server, picture):
    model_server.fail("refusal", "arbitration")

    verdict = await engine_from('[substitutes.default]\nmodel = "spare"\n').review(picture)

    assert (verdict.judge, verdict.degraded) == ("main, spare", False)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[seats.judge]", "seats.judge"),
        ('[seats.critic]\nmodle = "x"', "seats.critic.modle"),
        ("[seats.critic\n", "line 1"),
        ('[seats.critic]\nprovider = "anthropic"', "needs a model"),
    ],
)
def test_a_mistake_is_named(engine_from, toml, message):
    with pytest.raises(Misconfigured, match=message):
        engine_from(toml)


def test_a_model_without_a_provider_is_not_silently_ignored():
    with pytest.raises(Misconfigured, match="VENUS_PROVIDER"):
        build_engine(Config(_env_file=None, model="gpt"))
