"""Builds the engine from the settings and the jury file."""

import tomllib
from pathlib import Path
from typing import Any, Literal

from asgiref.sync import async_to_sync
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError

from venus.engine import Engine
from venus.errors import Misconfigured
from venus.jurors.builtin import BuiltinJudge
from venus.providers import Effort, Price, Provider, ReplyFormat, make_provider
from venus.seating import SEATS, Reviewer
from venus.text import Phrase
from venus.transcript import Seat
from venus_site.config import Config
from venus_site.terminal import DownloadBar


class Model(BaseModel):
    """A table of the jury file. What it leaves out comes from the settings."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    provider: Literal["builtin", "openai", "openai-responses", "anthropic", "gemini"] | None = None
    model: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    reasoning: Effort | None = None
    reasoning_budget: int | None = Field(None, gt=0)
    temperature: float | None = None
    concurrency: int | None = Field(None, gt=0)
    reply_format: ReplyFormat | None = None
    like: str | None = None
    price: Price | None = None


class PoolMember(Model):
    speciality: str


class JuryFile(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    default: Model = Model()
    seats: dict[Seat, Model] = {}
    substitutes: dict[Seat | Literal["default"], Model] = {}
    reviewers: list[PoolMember] = []
    panel_size: int = 2


def jury_models(config: Config) -> list[Model]:
    """Every table that the operator wrote, and the settings as one."""
    jury = _read(config.jury_file) if config.jury_file else JuryFile()
    tables = [jury.default, *jury.seats.values(), *jury.substitutes.values(), *jury.reviewers]
    return [_from_settings(config), *tables]


def build_engine(config: Config) -> Engine:
    jury = _read(config.jury_file) if config.jury_file else JuryFile()
    default = _inherit(jury.default, _from_settings(config))
    if config.model and "provider" not in config.model_fields_set and not config.jury_file:
        raise Misconfigured(Phrase("VENUS_MODEL is set, so set VENUS_PROVIDER too."))

    def provider(table: Model) -> Provider | None:
        return _provider(_inherit(table, default), timeout=config.call_timeout)

    spare = {seat: provider(table) for seat, table in jury.substitutes.items()}
    return Engine(
        provider(Model()),
        seats={seat: provider(table) for seat, table in jury.seats.items()},
        substitutes={seat: spare.get(seat, spare.get("default")) for seat in SEATS},
        reviewers=[Reviewer(provider(table), table.speciality) for table in jury.reviewers],
        panel_size=jury.panel_size,
        builtin=BuiltinJudge(
            config.weights, download=config.download_weights, on_progress=DownloadBar()
        ),
    )


def seats_checked(engine: Engine) -> dict[tuple[str, str], list[str]]:
    """The seats by their judge and its problem, if any, so that a wrong key is reported once."""
    seats: dict[tuple[str, str], list[str]] = {}
    for check in async_to_sync(engine.check)():
        seats.setdefault((check.judge, check.problem or ""), []).append(check.seat)
    return seats


def _from_settings(config: Config) -> Model:
    return Model.model_validate(config.model_dump(include=set(Model.model_fields)))


def _read(path: Path) -> JuryFile:
    try:
        return JuryFile.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except (OSError, ValueError) as error:
        problem = str(error)
    message = Phrase(
        "The jury file {path} cannot be used: {problem}", path=str(path), problem=problem
    )
    raise Misconfigured(message)


def _inherit(table: Model, parent: Model) -> Model:
    """A table that names another endpoint inherits nothing: a key stays where it was set."""
    own = {key: value for key, value in table if key in Model.model_fields and value is not None}
    elsewhere = any(
        own.get(key, getattr(parent, key)) != getattr(parent, key)
        for key in ("provider", "base_url")
    )
    if elsewhere:
        return Model(**{"provider": parent.provider, "reasoning": parent.reasoning} | own)
    return parent.model_copy(update=own)


def _provider(table: Model, *, timeout: float) -> Provider | None:
    if table.provider in (None, "builtin"):
        return None
    if not table.model:
        message = Phrase(
            "The provider “{provider}” needs a model. Set VENUS_MODEL, or name one in the "
            "jury file.",
            provider=table.provider,
        )
        raise Misconfigured(message)
    options: dict[str, Any] = table.model_dump(exclude={"provider", "model"}, exclude_none=True)
    if table.api_key:
        options["api_key"] = table.api_key.get_secret_value()
    return make_provider(table.provider, table.model, timeout=timeout, **options)
