"""One settings file, driven by the environment. With nothing set, it suits a laptop."""

from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import django_stubs_ext
import environ
from django.http.request import split_domain_port

from intricacy_web.admin_look import ADMIN_LOOK
from intricacy_web.data_dir import open_data_dir, stored_secret_key
from intricacy_web.public_url import public_url

# Lets generic classes such as ModelAdmin[Study] be subscripted at run time.
django_stubs_ext.monkeypatch()

env = environ.Env()

PACKAGE_DIR = Path(__file__).parent
# A wheel holds frontend/, static/ and templates/ inside the package; a checkout, at its top.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parents[1]
DATA_DIR = open_data_dir()

SECRET_KEY = env.str("SECRET_KEY", "") or stored_secret_key(DATA_DIR)
DEBUG = env.bool("INTRICACY_DEBUG", False)

# The address that people use. Without one, only this computer is served.

PUBLIC_URL = public_url(env.str("INTRICACY_URL", ""))
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
# The web server speaks plain HTTP, so HTTPS means that a proxy stands in front of it.
BEHIND_PROXY = PUBLIC_URL.startswith("https://")
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^health/"]
    # Browsers' preload lists ask for a year, so this commits nobody's domain for good.
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "intricacy_web.forms",
    "intricacy_web.studies",
    "intricacy_web.participation",
    "intricacy_web.results",
    "intricacy_web.reports",
    "intricacy_web.exports",
    "intricacy_web.api",
    "intricacy_web.operations",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "rest_framework",
    "rest_framework.authtoken",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "intricacy_web.operations.middleware.skip_the_rest_for_participants",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "intricacy_web.forms.middleware.SignInRequired",
    "intricacy_web.studies.middleware.limit_request_size",
    "django.contrib.messages.middleware.MessageMiddleware",
    "intricacy_web.forms.middleware.ActOnce",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "intricacy_web.urls"
WSGI_APPLICATION = "intricacy_web.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# Database

DATABASES: dict[str, dict[str, Any]]
if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db_url("DATABASE_URL")}
else:
    DATABASES = {
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "intricacy.sqlite3"}
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    DATABASES["default"]["OPTIONS"] = {
        # FULL: an acknowledged rating survives a power cut.
        # secure_delete: what a withdrawal erases does not linger in the file's free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        # A transaction that reads first and writes later would fail at once instead of waiting.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Files. Images have no public URL: views serve them, to those who may see them.

MEDIA_ROOT = DATA_DIR / "media"
if bucket := env.str("S3_BUCKET", ""):
    STORAGES = {
        "default": {"BACKEND": "intricacy_web.s3.Bucket", "OPTIONS": {"bucket_name": bucket}},
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static", ("frontend", ASSETS_DIR / "frontend")]
# Served from where they are installed, so that there is no collectstatic step to forget.
WHITENOISE_USE_FINDERS = True

# Work

REDIS_URL = env.str("REDIS_URL", "")
BROKER_FILE = DATA_DIR / "broker.sqlite3"
CELERY_BROKER_URL = REDIS_URL or f"sqla+sqlite:///{quote(str(BROKER_FILE))}"
if REDIS_URL:
    # Unset, a Redis that hangs would hang whoever sends to it, the health check included.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 5, "socket_connect_timeout": 5}
# The kinds of work, in the order in which they are planned.
WORK = [
    "intricacy_web.exports.keeping.KEEPING",
    "intricacy_web.results.work.measuring.MEASURING",
    "intricacy_web.results.work.measuring.EMBEDDING",
    "intricacy_web.results.work.rescoring.RESCORING",
    "intricacy_web.results.work.refitting.REFITTING",
    "intricacy_web.results.work.comparing.COMPARING",
    "intricacy_web.reports.reporting.REPORTING",
    "intricacy_web.reports.new_images.DESCRIBING",
]
# How long a dead worker's job waits for another worker.
LEASE_SECONDS = env.float("INTRICACY_LEASE_SECONDS", 20)
# How long a job may run before it is taken to hang.
JOB_SECONDS = env.float("INTRICACY_JOB_SECONDS", 1800)
# How long a study's data must rest before it is scored, so that a burst causes one refit.
SETTLE_SECONDS = env.float("INTRICACY_SETTLE_SECONDS", 5)

# Researchers

LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
LOGOUT_REDIRECT_URL = "/admin/login/?signed-out"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ["UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword"]
] + [{"NAME": "intricacy_web.accounts.passwords.AfterNewPassword"}]
# Keyed on name and address together, so that one person's typing cannot lock out a whole lab.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25  # hours
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"
# Each takes a file descriptor while the request lasts.
DATA_UPLOAD_MAX_NUMBER_FILES = 200
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "intricacy_web.studies.upload_handler.NamelessFileHandler",
]

UNFOLD = ADMIN_LOOK

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "intricacy_web.studies.api_tokens.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_PAGINATION_CLASS": "intricacy_web.api.pagination.Pages",
    "EXCEPTION_HANDLER": "intricacy_web.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Intricacy",
    "VERSION": "1",
    "DESCRIPTION": "Set up a study, run it and read its results from a script. Make a token on "
    "your Account page, and send it in the header `Authorization: Token YOUR_TOKEN`.",
    "SCHEMA_PATH_PREFIX": r"/api/(studies/\{study_id\}/(?=.))?",
    "COMPONENT_SPLIT_REQUEST": True,
    "PREPROCESSING_HOOKS": ["intricacy_web.api.schema.researcher_endpoints"],
    "POSTPROCESSING_HOOKS": ["intricacy_web.api.schema.add_refusals"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},  # by default it is a third party's
}

# Participants

# How many visits to one study an address may start. A whole campus may be behind one address.
START_RATE = env.str("INTRICACY_START_RATE", "1000/hour")

# Language and time

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("it", "Italiano")]
LOCALE_PATHS = [PACKAGE_DIR / "participation" / "locale"]
TIME_ZONE = env.str("TIME_ZONE", "UTC")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # runserver's access log, where a study's link may hold a participant's outside ID.
        "django.server": {"handlers": [], "level": "CRITICAL"},
    },
}
