"""Django's settings, all derived from `Config`: operators never edit this file."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
import django_stubs_ext

from uploads.parts import LARGEST_PART
from uploads.storage import Bucket
from venus_site.config import load_config
from venus_site.data_folder import open_data_folder
from venus_site.jury import build_engine, jury_models
from venus_site.logs import JsonFormatter, TextFormatter

django_stubs_ext.monkeypatch()

VENUS = load_config()
VENUS_ENGINE = build_engine(VENUS)

# A wheel carries templates and static files inside the package; a checkout has them beside it.
_package = Path(__file__).parent
_assets = _package if (_package / "templates").is_dir() else _package.parent

DEBUG = False
_stored_key = open_data_folder(VENUS.data_dir)
SECRET_KEY = VENUS.secret_key.get_secret_value() if VENUS.secret_key else _stored_key

INSTALLED_APPS = [
    "allauth",
    "allauth.account",
    "venus_site.accounts",
    "uploads",
    "evaluations",
    "evaluations.api",
    "evaluations.editors",
    "evaluations.sharing",
    "evaluations.learning",
    "evaluations.library",
    "evaluations.workers",
    "contests",
    "ninja",
    "channels",
    "django_htmx",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "venus_site.monitoring.monitoring",
    "servestatic.middleware.ServeStaticMiddleware",
    # From here on in one thread. Further out, each would send a request to it and back twice.
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.http.ConditionalGetMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "venus_site.urls"
ASGI_APPLICATION = "venus_site.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_ADD_HEADERS_FUNCTION = lambda headers, *_: headers.add_header(  # noqa: E731
    "X-Content-Type-Options", "nosniff"
)

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"
LOCALE_PATHS = [_package / "locale"]
TIME_ZONE = "UTC"

# Data

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "venus_site.sqlite",
        "NAME": VENUS.data_dir / "venus.sqlite3",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
            "timeout": 20,
        },
    }
}
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
if VENUS.database_url:
    DATABASES["default"] = dj_database_url.parse(str(VENUS.database_url), conn_health_checks=True)
    DATABASES["default"]["OPTIONS"] = {
        # Each request has a thread, so with no pool a busy moment would use up all connections.
        "pool": {"min_size": 1, "max_size": 20, "reconnect_timeout": 5},
        "connect_timeout": 5,
        **DATABASES["default"].get("OPTIONS", {}),
    }
else:
    # One process serves SQLite, so no other could hold a session that has ended.
    SESSION_ENGINE = "django.contrib.sessions.backends.cached_db"
    # Apart, so that no number of sessions can push out the counts of sign-in attempts.
    SESSION_CACHE_ALIAS = "sessions"
    CACHES[SESSION_CACHE_ALIAS] = {**CACHES["default"], "LOCATION": SESSION_CACHE_ALIAS}

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "venus_site.layer.LocalLayer"}}
if VENUS.redis_url:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [str(VENUS.redis_url)]},
    }
    # Sign-in attempts are counted in the cache, which all processes must then share.
    CACHES["default"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": str(VENUS.redis_url),
    }

PHOTO_BUCKET: Bucket | None = None
if VENUS.s3_bucket and VENUS.s3_access_key_id and VENUS.s3_secret_access_key:
    _endpoint = VENUS.s3_endpoint_url or f"https://s3.{VENUS.s3_region}.amazonaws.com"
    PHOTO_BUCKET = Bucket(
        name=VENUS.s3_bucket,
        endpoint=_endpoint,
        public_endpoint=VENUS.s3_public_url or _endpoint,
        region=VENUS.s3_region,
        key_id=VENUS.s3_access_key_id,
        secret=VENUS.s3_secret_access_key.get_secret_value(),
    )
PHOTO_FOLDER = VENUS.data_dir / "files"
PHOTO_QUOTA = int(VENUS.quota)

# The largest request body under each path; the first match counts. See venus_site/handler.py.
BODY_LIMITS = {
    "/api/": 64_000_000,  # Photos come as data: URLs.
    "/contests/": 34_000_000,  # The sheet of entries.
    "/uploads/put/": 0 if PHOTO_BUCKET else LARGEST_PART,
    "": 1_000_000,
}
DATA_UPLOAD_MAX_MEMORY_SIZE = max(BODY_LIMITS.values())

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "venus_site.accounts.backends.PasswordBackend",
    "venus_site.accounts.backends.TokenBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "venus_site.accounts.adapter.AccountAdapter"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if VENUS.mail_url and VENUS.open_signup else "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Venus] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False

EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
if _mail := VENUS.mail_url:
    EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    EMAIL_HOST = _mail.host
    EMAIL_USE_SSL = _mail.scheme == "smtps"
    EMAIL_USE_TLS = not EMAIL_USE_SSL and _mail.host not in ("localhost", "127.0.0.1")
    EMAIL_PORT = _mail.port or (465 if EMAIL_USE_SSL else 587)
    EMAIL_HOST_USER = unquote(_mail.username or "")
    EMAIL_HOST_PASSWORD = unquote(_mail.password or "")
    EMAIL_TIMEOUT = 15
    DEFAULT_FROM_EMAIL = VENUS.mail_from

# Security

ALLOWED_HOSTS = [".localhost", "127.0.0.1", "[::1]", *VENUS.allowed_hosts]
CSRF_TRUSTED_ORIGINS = [VENUS.public_url] if VENUS.public_url else []
_public = urlsplit(VENUS.public_url or "")
if _public.netloc:
    ALLOWED_HOSTS.append(_public.netloc.removesuffix(f":{_public.port}"))

if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    ALLAUTH_TRUSTED_PROXY_COUNT = 1
    # HSTS for subdomains and for browsers' preload lists is for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
else:
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # Over plain http, browsers only complain of it.

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "connect-src": ["'self'", *([PHOTO_BUCKET.url] if PHOTO_BUCKET else [])],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

_json_logs = VENUS.log_format == "json"
_keys = [model.api_key.get_secret_value() for model in jury_models(VENUS) if model.api_key]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "ours": {
            "()": JsonFormatter if _json_logs else TextFormatter,
            "secrets": [SECRET_KEY, *VENUS.secrets, *_keys],
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "ours"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "venus_site": {"level": "INFO" if _json_logs else "WARNING"},
        # With a handler here, DBOS adds none of its own.
        "dbos": {"handlers": ["stderr"], "propagate": False},
        "django": {"level": "WARNING"},
        # A 404 is no news, and its path may be a secret link.
        "django.request": {"level": "ERROR"},
        # The error page tells the visitor which setting to change.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
