"""Debian's DokuWiki, with a namespace for each board and a page that links to its posts."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.server import free_port
from tests.support.software.posts import BOARDS, PAGE_SIZE, PICTURE, POSTS
from tests.support.software.site import ENVIRONMENT, Site, serving_command, write

PROGRAM = Path("/usr/share/dokuwiki")
_DATA = "attic cache index locks log media media_attic media_meta meta pages tmp"
_SETTINGS = """<?php
date_default_timezone_set('Asia/Seoul');
$conf = array_merge($conf, [
  'title' => '우리 동네', 'lang' => 'ko', 'savedir' => __DIR__ . '/data', 'useacl' => 1,
  'useheading' => 1, 'recent' => %d, 'updatecheck' => 0, 'dnslookups' => 0, 'sitemap' => 0,
]);
"""


def _save(folder, name, text, author, at, change="C"):
    """Store a page and its line of the change log, as an edit at that time would."""
    path, second = name.replace(":", "/"), int(at.timestamp())
    line = f"{second}\t127.0.0.1\t{change}\t{name}\t{author}\t\t\t{len(text)}\n"
    write(folder / f"data/meta/{path}.changes", line)
    with (folder / "data/meta/_dokuwiki.changes").open("a", encoding="utf-8") as log:
        log.write(line)
    if change != "D":
        os.utime(write(folder / f"data/pages/{path}.txt", text), (second, second))


def _fill(folder):
    for name in _DATA.split():
        (folder / "data" / name).mkdir(parents=True)
    write(folder / "data/media/view.svg", PICTURE)
    first = POSTS[0]
    links = "".join(f"  * [[{board}:start]]\n" for board in BOARDS)
    _save(folder, "start", f"====== 대문 ======\n{links}", first.author, first.at)
    for board, name in BOARDS.items():
        links = "".join(f"  * [[{each.slug}]]\n" for each in POSTS if each.board == board)
        _save(folder, f"{board}:start", f"====== {name} ======\n{links}", first.author, first.at)
    for post in POSTS:
        parts = [f"====== {post.title} ======", *post.paragraphs]
        parts += ["{{:view.svg}}"] * post.has_picture
        if post.file:
            write(folder / "data/media" / post.file, "A file.")
            parts.append(f"{{{{:{post.file}}}}}")
        name, change = f"{post.board}:{post.slug}", "D" if post.is_deleted else "C"
        _save(folder, name, "\n\n".join(parts), post.author, post.at, change)


@contextmanager
def running_dokuwiki(folder):
    write(folder / "local.php", _SETTINGS % PAGE_SIZE)
    write(folder / "acl.auth.php", "*\t@ALL\t1\nstaff:*\t@ALL\t0\n")
    write(folder / "users.auth.php", "")
    write(folder / "first.php", "<?php define('DOKU_CONF', __DIR__ . '/');")
    _fill(folder)
    port = free_port()
    php = ["php", "-d", f"auto_prepend_file={folder}/first.php", "-d", "opcache.enable_cli=1"]
    indexer = [*php, PROGRAM / "bin/indexer.php"]
    subprocess.run(indexer, env=ENVIRONMENT, check=True, capture_output=True)
    with serving_command([*php, "-S", f"127.0.0.1:{port}", "-t", PROGRAM], port, folder):
        yield Site(
            f"http://127.0.0.1:{port}",
            board="/doku.php?id=town:start",
            search="/doku.php?do=search&q={keyword}",
            pattern=lambda post: f"{post.board}:{post.slug}",
            links_to_closed=True,
            lists_deleted=True,
        )
