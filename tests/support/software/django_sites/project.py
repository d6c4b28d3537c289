"""What the Django sites share. They run as scripts, in a folder that holds `given.json`."""

import json
import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

GIVEN = json.loads(Path("given.json").read_text(encoding="utf-8"))
CONTRIB = ("auth", "contenttypes", "sessions", "messages", "staticfiles", "humanize")


class _NoMigrations(dict):
    """Has the tables made from the models, which is quicker."""

    def __contains__(self, app):
        return True

    def __missing__(self, app):
        return None


def set_up(apps, middleware, processors, template_folders=(), **others):
    processors = [
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
        *(f"django.template.context_processors.{name}" for name in ("request", "i18n", "tz")),
        *processors,
    ]
    settings.configure(
        SECRET_KEY="only-for-this-test",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF="__main__",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "site.sqlite"}},
        MIGRATION_MODULES=_NoMigrations(),
        EMAIL_BACKEND="django.core.mail.backends.dummy.EmailBackend",
        TIME_ZONE="Asia/Seoul",
        USE_TZ=True,
        STATIC_URL="/static/",
        MEDIA_URL="/media/",
        MEDIA_ROOT="media",
        INSTALLED_APPS=[*(f"django.contrib.{name}" for name in CONTRIB), *apps],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            *middleware,
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "DIRS": template_folders,
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        **others,
    )
    django.setup()
    call_command("migrate", run_syncdb=True, skip_checks=True, verbosity=0)


def user(name):
    from django.contrib.auth.models import User

    return User.objects.get_or_create(username=name)[0]


def messages(post):
    """The first message of a thread, in Markdown, and its replies."""
    parts = post["paragraphs"] + ["![](/media/view.svg)"] * post["has_picture"]
    return [{**post, "text": "\n\n".join(parts)}, *post["replies"]]


def serve():
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.handlers.wsgi import WSGIHandler
    from django.core.servers.basehttp import run

    run("127.0.0.1", int(sys.argv[1]), StaticFilesHandler(WSGIHandler()), threading=True)
