"""A command imports no heavy library that it does not use."""

import re

from tests.support import paper

UNUSED_IN_A_CRAWL = {
    *("aiohttp", "boto3", "docx", "fastapi", "kiwipiepy", "matplotlib", "networkx", "olefile"),
    *("openpyxl", "pandas", "playwright", "pypdfium2", "scipy", "sklearn", "tomotopy", "unhwp"),
    *("warcio", "xlsxwriter"),
}


def test_light_commands_import_no_heavy_library(wc, serve):
    def imported(done):
        assert not re.search(r"dialects\.postgresql|analysis\.method", done.stderr)
        found = set(re.findall(r"(?m)^import time:.*\| +(\w+)", done.stderr))
        assert "sqlalchemy" in found
        return found

    wc.env["PYTHONPROFILEIMPORTTIME"] = "1"
    wc.preloads = False
    site = serve(lambda asked: paper.article(1) if asked.path == "/a/1" else None)
    crawl = wc.crawl("urls", file=paper.listed(wc, [f"{site.url}/a/1"]), job="j")
    assert not imported(crawl) & UNUSED_IN_A_CRAWL
    for line in (("report", "j"), ("export", "j", "-O", "j.csv")):
        assert not imported(wc(*line)) & {*UNUSED_IN_A_CRAWL, "MeCab", "numpy"}
