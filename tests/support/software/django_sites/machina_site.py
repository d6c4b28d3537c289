"""Fill and serve a django-machina forum, in English."""

import machina
from django.contrib import admin
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.db import transaction
from django.urls import include, path
from project import GIVEN, messages, serve, set_up, user

APPS = (
    "forum forum_conversation forum_conversation.forum_attachments forum_conversation.forum_polls "
    "forum_feeds forum_moderation forum_search forum_tracking forum_member forum_permission"
)
_IN_MEMORY = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}


@transaction.atomic
def fill():
    from django.contrib.auth.models import AnonymousUser
    from machina.apps.forum.models import Forum
    from machina.apps.forum_conversation.models import Post, Topic
    from machina.apps.forum_permission.shortcuts import assign_perm

    forums = {}
    for board, name in GIVEN["boards"].items():
        forums[board] = Forum.objects.create(name=name, type=Forum.FORUM_POST)
        assign_perm("can_see_forum", AnonymousUser(), forums[board])
        for right in ("can_read_forum", "can_download_file") * (board != "staff"):
            assign_perm(right, AnonymousUser(), forums[board])
    for post in GIVEN["posts"]:
        topic = Topic.objects.create(
            forum=forums[post["board"]],
            poster=user(post["author"]),
            subject=post["title"],
            type=Topic.TOPIC_STICKY if post["is_pinned"] else Topic.TOPIC_POST,
            status=Topic.TOPIC_UNLOCKED,
        )
        for at, message in enumerate(messages(post)):
            made = Post.objects.create(
                topic=topic,
                poster=user(message["author"]),
                subject="Re: " * bool(at) + post["title"],
                content=message["text"],
            )
            Post.objects.filter(id=made.id).update(created=message["at"], updated=message["at"])
            if name := message.get("file"):
                made.attachments.create(file=ContentFile(b"A file.", name))
        topic.update_trackers()
        Topic.objects.filter(id=topic.id).update(created=post["at"])
        if post["is_deleted"]:
            topic.delete()


if __name__ == "__main__":
    set_up(
        ["django.contrib.admin", "mptt", "haystack", "widget_tweaks", "machina"]
        + [f"machina.apps.{name}" for name in APPS.split()],
        ["machina.apps.forum_permission.middleware.ForumPermissionMiddleware"],
        ["machina.core.context_processors.metadata"],
        [machina.MACHINA_MAIN_TEMPLATE_DIR],
        LOGIN_URL="admin:login",
        STATICFILES_DIRS=[machina.MACHINA_MAIN_STATIC_DIR],
        CACHES={"default": _IN_MEMORY, "machina_attachments": _IN_MEMORY},
        HAYSTACK_CONNECTIONS={
            "default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": "index"}
        },
        HAYSTACK_SEARCH_RESULTS_PER_PAGE=GIVEN["page_size"],
        MACHINA_FORUM_TOPICS_NUMBER_PER_PAGE=GIVEN["page_size"],
        MACHINA_TOPIC_POSTS_NUMBER_PER_PAGE=GIVEN["page_size"],
    )
    urlpatterns = [
        path("admin/", admin.site.urls),
        path("", include("machina.urls")),
    ]
    fill()
    call_command("update_index", verbosity=0)
    serve()
