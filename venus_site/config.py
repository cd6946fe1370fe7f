"""What an operator can set. It needs no Django, so the command line shares it with the site.

Each field's docstring is its entry in docs/operations.md: `python -m tests.site.reference`.
"""

from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    AnyUrl,
    BeforeValidator,
    ByteSize,
    Field,
    HttpUrl,
    SecretStr,
    UrlConstraints,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from venus.errors import Misconfigured
from venus.providers import Effort
from venus.text import Phrase, joined


def variable(field: str) -> str:
    return f"VENUS_{field.upper()}"


def _address(value: str) -> str:
    HttpUrl(value)
    return value.rstrip("/")


def _origin(value: str) -> str:
    url = HttpUrl(value)
    if url.path != "/" or url.query or url.username:
        raise ValueError("Give only the scheme, host and port, as in https://example.org")
    return str(url).rstrip("/")


def _with_unit(value: Any) -> Any:
    if isinstance(value, str) and not value.strip()[-1:].isalpha():
        raise ValueError("Give a size with its unit, as in 500MB or 20GB")
    return value


def _comma_separated(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Location = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Address = Annotated[str, AfterValidator(_address)]
Origin = Annotated[str, AfterValidator(_origin)]
Dollars = Annotated[float, Field(ge=0)]
DatabaseUrl = Annotated[AnyUrl, UrlConstraints(allowed_schemes=["postgres", "postgresql"])]
RedisUrl = Annotated[AnyUrl, UrlConstraints(allowed_schemes=["redis", "rediss", "unix"])]
MailUrl = Annotated[AnyUrl, UrlConstraints(allowed_schemes=["smtp", "smtps"], host_required=True)]

_NEEDS = {
    "s3_bucket": ["s3_access_key_id", "s3_secret_access_key"],
    "s3_endpoint_url": ["s3_bucket"],
    "s3_access_key_id": ["s3_bucket"],
    # Links in mail must not take their address from a request, which anyone can write.
    "mail_url": ["mail_from", "public_url"],
}


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="VENUS_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        allow_inf_nan=False,
        str_strip_whitespace=True,
        use_attribute_docstrings=True,
    )

    data_dir: Location = Field(default_factory=lambda: user_data_path("venus"))
    """Holds the database, the photos and the secret key. By default, `venus` in your user's data
    folder (`~/.local/share` on Linux)."""

    provider: Literal["builtin", "openai", "openai-responses", "anthropic", "gemini"] = "builtin"
    """Who fills the jury's seats."""
    model: str | None = None
    """The model's name at that provider."""
    base_url: Address | None = None
    """The provider's endpoint, if it is not the vendor's own."""
    api_key: SecretStr | None = None
    """The key for that endpoint."""
    call_timeout: Annotated[float, Field(gt=0)] = 45
    """Seconds without progress after which a model call is given up."""
    reasoning: Effort = "off"
    """How hard the model thinks before it answers."""
    concurrency: Annotated[int, Field(gt=0)] | None = None
    """The endpoint's stated limit on calls at once."""
    jury_file: Location | None = None
    """A TOML file that gives seats their own models."""
    weights: Location | None = None
    """The folder with the built-in judge's weights. By default, your user's cache folder."""
    download_weights: bool = True
    """Whether missing weights are downloaded."""
    daily_cap: Dollars | None = None
    """The most dollars that the whole site spends on models in a day."""
    user_daily_cap: Dollars | None = None
    """The most dollars that one user spends on models in a day."""
    hourly_reviews: Annotated[int, Field(gt=0)] = 3000
    """The most reviews that one user may ask for in an hour. A contest's entries do not count."""
    reviews_at_once: Annotated[int, Field(gt=0)] | None = None
    """How many reviews each worker runs at once: by default 256, or 4 on the built-in judge."""
    api_hook: str | None = None
    """The dotted path of a function that sees each API request for a review of one photo."""
    api_group_hook: str | None = None
    """The same, for a series or a comparison."""

    public_url: Origin | None = None
    """The address at which people reach the site. With `https`, a TLS proxy is expected."""
    allowed_hosts: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_comma_separated)] = ()
    """More host names to answer to, with commas between."""
    open_signup: bool = False
    """Lets anyone make an account. With a model, it needs `VENUS_DAILY_CAP`."""
    quota: Annotated[ByteSize, BeforeValidator(_with_unit)] = Field(default="20GB")  # type: ignore[assignment]
    """How much each user may store, counted in original files. The owner has no limit."""
    secret_key: Annotated[SecretStr, Field(min_length=50)] | None = None
    """Signs sessions. It is made on first run; set it when several machines serve one site."""
    mail_url: MailUrl | None = Field(default=None, repr=False)
    """`smtp://user:password@host:587` (STARTTLS, except on localhost) or `smtps://...`."""
    mail_from: str | None = None
    """The sender's address."""

    log_format: Literal["text", "json"] = "text"
    """With `json`, each request and each review's end is logged too."""
    metrics_token: Annotated[SecretStr, Field(min_length=16)] | None = None
    """Turns on `/metrics`, for whoever sends this bearer token."""

    database_url: DatabaseUrl | None = Field(default=None, repr=False)
    """`postgresql://user:password@host/name`, in place of SQLite in the data folder."""
    redis_url: RedisUrl | None = Field(default=None, repr=False)
    """`redis://host:6379/0`. With PostgreSQL, it lets several processes serve one site."""

    s3_bucket: str | None = None
    """A private bucket for the photos, in place of the data folder."""
    s3_endpoint_url: Address | None = None
    """The S3 service, if it is not AWS."""
    s3_public_url: Origin | None = None
    """That service as browsers reach it, if the address differs."""
    s3_region: str = "us-east-1"
    """The bucket's region."""
    s3_access_key_id: str | None = None
    """The key that may list, read, write and delete in the bucket."""
    s3_secret_access_key: SecretStr | None = None
    """Its secret."""

    @property
    def shared(self) -> bool:
        """Whether several processes may serve this site."""
        return bool(self.database_url and self.redis_url)

    @property
    def secrets(self) -> list[str]:
        urls = (self.database_url, self.redis_url, self.mail_url)
        return [
            *(value.get_secret_value() for _, value in self if isinstance(value, SecretStr)),
            *(unquote(url.password) for url in urls if url and url.password),
        ]

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for field, needs in _NEEDS.items():
            missing = [variable(need) for need in needs if not getattr(self, need)]
            if getattr(self, field) and missing:
                raise Misconfigured(
                    Phrase(
                        "{name} is set, so set {missing} too.",
                        name=variable(field),
                        missing=", ".join(missing),
                    )
                )
        pays = self.provider != "builtin" or self.jury_file
        if self.open_signup and pays and self.daily_cap is None:
            raise Misconfigured(
                Phrase(
                    "With VENUS_OPEN_SIGNUP, strangers spend your money on the model. "
                    "Set VENUS_DAILY_CAP to the most dollars a day."
                )
            )
        return self


def load_config() -> Config:
    """Reads the environment, then `.env`. An error never repeats a value: it may be a secret."""
    try:
        return Config()
    except UnicodeDecodeError:
        raise Misconfigured(Phrase("Save the file .env as UTF-8.")) from None
    except ValidationError as error:
        problems = [
            Phrase(
                "{name} is not valid. {reason}.",
                name=variable(str(problem["loc"][0])),
                reason=problem["msg"].removeprefix("Value error, "),
            )
            for problem in error.errors()
        ]
        raise Misconfigured(joined(*problems, separator="\n")) from None
