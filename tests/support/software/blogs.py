"""Blogs that Pelican and Hexo generate, in their own themes."""

import subprocess
import sys
from contextlib import contextmanager

from tests.support.server import free_port
from tests.support.software.posts import PAGE_SIZE, PICTURE, POSTS
from tests.support.software.site import ENVIRONMENT, INSTALLED, Site, serving_command, write

PELICAN = INSTALLED / "sites/bin/pelican"
ABOUT = "이 블로그는 동네에서 일어나는 일을 주민들이 돌아가며 적는 곳입니다."


def write_post(folder, post, head):
    """Write a post in Markdown. Its picture and file go in `files`."""
    parts = [*post.paragraphs] + ["![](/files/view.svg)"] * post.has_picture
    write(folder / "files/view.svg", PICTURE)
    if post.file:
        write(folder / "files" / post.file, "A file.")
        parts.append(f"[{post.file}](/files/{post.file})")
    lines = "".join(f"{name}: {value}\n" for name, value in head.items())
    return f"---\n{lines}---\n\n" + "\n\n".join(parts)


@contextmanager
def serving_folder(folder, port):
    command = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", str(port)]
    with serving_command(command, port, folder):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def running_pelican(folder, theme="notmyidea"):
    content, port = folder / "content", free_port()
    for post in POSTS:
        head = {
            "title": post.title,
            "slug": post.slug,
            "date": f"{post.at:%F %R}",
            "author": post.author,
            "category": post.board,
            "tags": post.slug.replace("-", ", "),
            "status": "published" if post.is_open else "draft",
        }
        write(content / f"{post.slug}.md", write_post(content, post, head))
    write(content / "pages/about.md", f"title: About\n\n{ABOUT}")
    settings = {
        "SITENAME": "우리 동네",
        "SITEURL": f"http://127.0.0.1:{port}",
        "TIMEZONE": "Asia/Seoul",
        "DEFAULT_PAGINATION": PAGE_SIZE,
        "STATIC_PATHS": ["files"],
        "THEME": theme,
    }
    write(folder / "pelicanconf.py", "".join(f"{k} = {v!r}\n" for k, v in settings.items()))
    subprocess.run([PELICAN, "-q", "content"], cwd=folder, env=ENVIRONMENT, check=True)
    with serving_folder(folder / "output", port) as url:
        yield Site(
            url,
            board="/category/town.html",
            search="",
            pattern=lambda post: f"^/{post.slug}.html",
            other_pages="/pages/about",
        )
