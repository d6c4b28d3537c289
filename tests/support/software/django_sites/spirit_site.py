"""Fill and serve a Spirit forum, in English."""

from pathlib import Path

from django.db import transaction
from django.urls import include, path
from project import GIVEN, messages, serve, set_up, user

APPS = (
    "core admin search user user.admin user.auth category category.admin topic topic.admin "
    "topic.favorite topic.moderate topic.notification topic.private topic.unread comment "
    "comment.bookmark comment.flag comment.flag.admin comment.history comment.like comment.poll"
)
_IN_MEMORY = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}


@transaction.atomic
def fill():
    from djconfig.models import Config
    from spirit.category.models import Category
    from spirit.comment.models import Comment
    from spirit.core.utils.markdown import Markdown
    from spirit.topic.models import Topic

    for key in ("topics_per_page", "comments_per_page"):
        Config.objects.create(key=key, value=GIVEN["page_size"])
    categories = {
        board: Category.objects.create(id=number, title=name, is_private=board == "staff")
        for number, (board, name) in enumerate(GIVEN["boards"].items(), 11)
    }
    for post in GIVEN["posts"]:
        thread = messages(post)
        if post["file"]:
            Path("media", post["file"]).write_text("A file.")
            thread[0]["text"] += f"\n\n[{post['file']}](/media/{post['file']})"
        topic = Topic.objects.create(
            id=post["id"],
            category=categories[post["board"]],
            user=user(post["author"]),
            title=post["title"],
            date=post["at"],
            last_active=thread[-1]["at"],
            comment_count=len(thread),
            is_pinned=post["is_pinned"],
            is_removed=post["is_deleted"],
        )
        for message in thread:
            Comment.objects.create(
                topic=topic,
                user=user(message["author"]),
                date=message["at"],
                comment=message["text"],
                comment_html=Markdown().render(message["text"]),
            )


if __name__ == "__main__":
    set_up(
        [*(f"spirit.{name}" for name in APPS.split()), "djconfig", "haystack"],
        ["djconfig.middleware.DjConfigMiddleware"],
        ["djconfig.context_processors.config"],
        CACHES={"default": _IN_MEMORY, "st_rate_limit": {**_IN_MEMORY, "TIMEOUT": None}},
        HAYSTACK_CONNECTIONS={
            "default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}
        },
        LOGIN_URL="spirit:user:auth:login",
        ST_SITE_URL="http://127.0.0.1/",
    )
    urlpatterns = [path("", include("spirit.urls"))]
    fill()
    serve()
