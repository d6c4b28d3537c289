"""The servers that other tests rely on take uploads, want their keys, and stay on loopback."""

import io
from dataclasses import replace
from ftplib import FTP, error_perm

import psutil
import pytest


def test_s3(s3):
    from botocore.exceptions import ClientError

    s3.client().put_object(Bucket=s3.bucket, Key="servers/a.txt", Body=b"text")
    assert s3.read("servers/a.txt") == b"text"
    with pytest.raises(ClientError, match="SignatureDoesNotMatch"):
        replace(s3, secret_key="wrong").read("servers/a.txt")
    [weed] = [each for each in psutil.Process().children() if each.name() == "weed"]
    assert {each.laddr.ip for each in weed.net_connections()} == {"127.0.0.1"}


def test_ftp(ftp):
    with FTP() as client:
        client.connect("127.0.0.1", ftp.port)
        with pytest.raises(error_perm):
            client.login(ftp.user, "wrong")
        client.login(ftp.user, ftp.password)
        client.mkd("study")
        client.storbinary("STOR study/a.txt", io.BytesIO(b"text"))
    assert (ftp.folder / "study" / "a.txt").read_bytes() == b"text"


def test_a_recorded_site_gives_its_own_posts(wc, replay):
    site = replay("gnuboard5")
    board = f"{site.url}/bbs/board.php?bo_table=notice"
    wc.crawl("site", "-O", "out.jsonl", url=board, limit=3, nouns="off")
    titles = {row["title"] for row in wc.rows("out.jsonl")}
    assert len(titles) == 3
    assert titles <= {post["title"] for post in site.gold}
