import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.web.pages import document, errors, nodes, settled, stored_job
from wcproject.errors import InputError
from wcproject.pages.page import Page
from wcproject.web.guard import Access
from wcproject.web.snapshot import snapshot

PASSWORD = "correct horse"
HTML = {"Accept": "text/html"}
NASTY = "\"'><img src=x onerror=alert(1)></textarea></title><script>alert(1)</script>{{7*7}}"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("127.0.0.1:8000", 200),
        ("[::1]:8000", 200),
        ("rebound.example:8000", 400),
        ("127.0.0.1.rebound.example", 400),
        ("localhost@rebound.example", 400),
        ("192.0.2.7", 400),
        ("", 400),
    ],
)
def test_only_its_own_host_names_are_answered(web, host, status):
    assert web.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "http://["},
        {"Referer": "https://other.example/localhost"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_post(web, headers):
    job = stored_job(web.shared.store, "j", [document("글")])
    assert web.post(f"/jobs/{job.id}/delete", headers=headers).status_code == 403
    assert web.get(f"/jobs/{job.id}/delete").status_code == 200
    assert web.shared.store.jobs.all()
    ours = {"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}
    assert web.post(f"/jobs/{job.id}/delete", headers=ours).status_code == 200
    assert not web.shared.store.jobs.all()


def test_another_site_may_link_but_not_embed(web):
    for destination, status in (("document", 200), ("iframe", 403), ("script", 403)):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        assert web.get("/", headers=headers).status_code == status
    assert "frame-ancestors 'none'" in web.get("/missing").headers["content-security-policy"]


def test_other_addresses_need_a_password(wc):
    refusal = wc("serve", "--allow-host", "lab.example", "--port", "0", status=2).stderr
    assert "WC_PASSWORD" in refusal
    assert refusal.count("\n") == 1
    for host in ("0.0.0.0", "::", "192.0.2.7", ""):
        with pytest.raises(InputError, match="needs a password"):
            Access(host)
    with pytest.raises(InputError, match="at least 8"):
        Access("0.0.0.0", password="short")
    access = Access("0.0.0.0", ["lab.example"], PASSWORD)
    hosts = ("192.0.2.7:8000", "LAB.example", "rebound.example")
    assert list(map(access.answers_to, hosts)) == [True, True, False]


def test_the_password_guards_every_route(open_app):
    web = open_app(Access(password=PASSWORD))
    for method, path in [("GET", "/"), ("GET", "/jobs/1/download"), ("POST", "/demo")]:
        assert web.request(method, path).status_code == 401
    assert web.get("/channels", headers=HTML).url.path == "/login"
    assert web.get("/", headers={"Cookie": "wcproject_session=9999999999.0"}).status_code == 401
    assert web.get("/", headers={"Authorization": f"Bearer {PASSWORD}"}).status_code == 200

    wrong = web.post("/login", data={"password": "guessing"})
    assert errors(wrong) == {"password": "The password is wrong."}
    assert "guessing" not in wrong.text
    right = web.post("/login", data={"password": PASSWORD, "next": "/channels"})
    assert (right.url.path, right.status_code) == ("/channels", 200)
    assert "HttpOnly" in right.history[0].headers["set-cookie"]
    web.post("/logout")
    assert web.get("/").status_code == 401

    for _ in range(10):
        web.post("/login", data={"password": "guessing"})
    assert "Wait a minute" in errors(web.post("/login", data={"password": PASSWORD}))["password"]


@pytest.mark.parametrize("target", ["//other.example", "/\\other.example", "https://other.example"])
def test_no_redirect_leaves_the_interface(web, target):
    answer = web.post("/language", data={"code": "ko", "next": target}, follow_redirects=False)
    assert answer.headers["location"] == "/"


def test_crawled_and_typed_text_is_escaped(web):
    fields = dict.fromkeys(("title", "author", "outlet", "topic", "published", "channel"), NASTY)
    files = [{"name": NASTY, "url": "javascript:alert(1)"}]
    made = document(
        NASTY, url="javascript:alert(1)", nouns=[NASTY, "백신"], attachments=files, **fields
    )
    made.records = [{NASTY: NASTY}]
    job = stored_job(web.shared.store, NASTY, [made], spider="records")
    tabs = ("", "/documents", "/documents/1", "/records", "/words", "/analysis", "/download")
    addresses = [
        "/",
        "/topics",
        *(f"/jobs/{job.id}{tab}" for tab in (*tabs, "/context", "/delete")),
    ]
    typed = dict.fromkeys(("q", "word", "name", "url", "keywords", "addresses", "since"), NASTY)
    answers = [settled(web, address) for address in addresses]
    answers += [web.get(address, params=typed) for address in addresses]
    answers += [web.post(path, data=typed) for path in ("/jobs/new", "/channels/new", "/picker")]
    for answer in answers:
        assert answer.status_code in (200, 422), answer.url
        assert "&lt;img src=x" in answer.text, answer.url
        assert not nodes(answer, "[onerror], script:not([src^='/static/']), [href^=javascript]")


def test_names_never_become_paths(web, wc, serve):
    site = serve({"/": "<ul><li>하나<li>둘</ul>"})
    stored_job(web.shared.store, "j", [document("글")])
    picker = web.post("/picker", data={"url": site.url}).url.path
    chosen = {"section": "A", "A.node": "0.1.0.0", "A.0": "x", "A.tags": "1", "action": "save"}
    for name in ("../../out", "..\\out", "/out", "con"):
        assert "name" in errors(web.post(picker, data={**chosen, "name": name}))
        assert "name" in errors(web.post("/topics", data={"name": name}))
    for name in ("../../out", "/out"):
        assert "new_code" in errors(web.post("/channels/new", data={"new_code": name}))
    channel = f'site_name = "x"\nsite_code = "x"\nsearch_url = "{site.url}/{{keyword}}"\n'
    for line in ('csv_save_path = "../../out"', f"stopwords = '{wc.folder / 'words.txt'}'"):
        answer = web.post("/channels/edit", data={"text": channel + line, "action": "save"})
        assert "outside the workspace" in errors(answer)["text"]

    upload = {"file": ("../../../out.txt", io.BytesIO(site.url.encode()))}
    job = web.post("/jobs/new", data={"name": "../../out", "kind": "urls"}, files=upload).url.path
    download = web.get(f"{job}/download?format=csv")
    assert "/" not in download.headers["content-disposition"]
    assert web.get(f"{job}/download?format=/../../x.csv").status_code == 422
    for path in ("/static/..%2Fapp.py", "/static/__init__.py", "/wrappers/..%2Fstore/file"):
        assert web.get(path).status_code == 404
    web.post(f"{job}/delete")
    assert [path.name for path in wc.folder.iterdir()] == ["wcdata"]
    assert not [path for path in (wc.home / "addresses").rglob("*") if path.is_file()]


PIECES = [
    *("<script>x()</script>", "<svg onload=x()>", "<math><mtext><table><mglyph><style>", "<!--"),
    *("<img src=//h/ srcset=//h/ onerror=x()>", "<a href=javascript:x() ping=//h/>", "-->"),
    *("<noscript>", "</noscript>", "<xmp>", "</xmp>", "<textarea>", "</style>", "<plaintext>"),
    *("<link rel=preconnect href=//h/>", "<meta http-equiv=refresh content=0>", "<base href=//h/>"),
    *("<form action=/demo><button formaction=/>", "<iframe srcdoc=x>", "<td background=//h/>"),
    *('<p style="background:url(//h/)" data-node=1 class="\'><script>">', "글", "&lt;script&gt;"),
    *('<p style="background:ur\\l(//h/)">', "@im\\port '//h/';", "ururl()l(//h/)"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_snapshot_holds_no_code_and_no_address(html):
    answer = snapshot(Page.from_html(html), styles=[html, "@import '//h/';"])
    tree = LexborHTMLParser(answer.body)
    assert not tree.css("script, svg, math, img, link, base, form, button, iframe, [http-equiv]")
    for node in tree.css("body, body *"):
        assert set(node.attributes) <= {"class", "style", "data-picture"}
    assert not any("url(" in each.attrs["style"] for each in tree.css("[style]"))
    assert not any(word in tree.head.text() for word in ("url(", "@import"))
    assert answer.headers["content-security-policy"].startswith("sandbox allow-same-origin;")
