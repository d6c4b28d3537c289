import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.corpora import gold, page_bytes
from wcproject.pages.decoding import codec_for, decode
from wcproject.pages.page import Page
from wcproject.pages.saved import saved_bytes

KOREAN = "똠방각하와 햏자들이 시립 도서관에 모여 올해의 책을 함께 읽었다."
CHINESE = "市立图书馆今年夏天举办读书活动，欢迎广大市民前来参加并提出宝贵意见。"
JAPANESE = "市立図書館では今年の夏に読書会を開きます。どなたでもお気軽にご参加ください。"
RUSSIAN = "Городская библиотека приглашает всех жителей на летние чтения и встречи с авторами."


def html(text, label=""):
    meta = f'<meta http-equiv="Content-Type" content="text/html; charset={label}">' if label else ""
    return f"<html><head>{meta}</head><body><p>{text}</p></body></html>"


@pytest.mark.parametrize(
    "label", ["euc-kr", "EUC_KR", "ks_c_5601-1987", "x-windows-949", "MS949", "ksc5601", "cp949"]
)
def test_every_korean_label_means_cp949(label):
    assert codec_for(label) == "cp949"


@pytest.mark.parametrize("label", ["", "none", "utf-7", "rot13", "iso-2022-kr", "한글"])
def test_labels_that_browsers_refuse_name_no_codec(label):
    assert codec_for(label) is None


@pytest.mark.parametrize("header", ["", "iso-8859-1", "utf-8", "euc-kr", "utf-16", "nonsense"])
@pytest.mark.parametrize("meta", ["", "utf-8", "euc-kr", "iso-8859-1", "gb2312"])
@pytest.mark.parametrize("codec", ["cp949", "utf-8"])
def test_korean_is_read_whatever_is_declared(codec, meta, header):
    source = html(KOREAN, meta)
    assert decode(source.encode(codec), f"text/html; charset={header}") == (source, codec)


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(
    ("text", "label"),
    [
        (CHINESE, "gb2312"),
        (JAPANESE, "shift_jis"),
        (RUSSIAN, "windows-1251"),
        ("Le café de la bibliothèque est fermé cet été.", "iso-8859-1"),
        ("Die Größe der Bücherei überrascht.", "iso-8859-1"),
    ],
)
def test_other_scripts_are_not_taken_for_korean(text, label, declared):
    source = html(text * 3, label if declared else "")
    assert decode(source.encode(label))[0] == source


def test_declared_euc_jp_is_not_taken_for_euc_kr():
    source = html(JAPANESE * 3, "euc-jp")
    assert decode(source.encode("euc-jp"))[0] == source


@pytest.mark.parametrize("text", ["똠", "햏", "똠 햏", "홈", "책", "치킨", "大韓民國 憲法 前文"])
@pytest.mark.parametrize("header", ["euc-kr", "iso-8859-1"])
def test_a_page_with_very_little_korean(text, header):
    source = html(text, "euc-kr")
    assert decode(source.encode("cp949"), f"text/html; charset={header}")[0] == source


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_decides(codec):
    page = Page("", html(KOREAN, "euc-kr").encode(codec), "text/html; charset=euc-kr")
    assert page.tree.body.text() == KOREAN


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_byte_order_mark(codec):
    page = Page("", html(KOREAN).encode(codec), "text/html")
    assert (page.is_text, page.tree.body.text()) == (True, KOREAN)


@pytest.mark.parametrize("text", ["동시", "때", "무료 댓글", "가구 수", "년 약 조 억원"])
def test_a_word_of_korean_without_a_label(text):
    assert decode(html(text).encode("cp949")) == (html(text), "cp949")


@pytest.mark.parametrize("label", ["", "iso-8859-1"])
@pytest.mark.parametrize("text", ["don’t", "Größe", "it’s John’s", "ação"])
def test_a_western_word_is_not_taken_for_korean(text, label):
    assert decode(html(text, label).encode("cp1252"))[0] == html(text, label)


def test_a_pinned_charset_overrules_a_label_that_the_bytes_bear_out():
    page = Page("", html(RUSSIAN, "koi8-r").encode("cp1251"), "text/html; charset=koi8-r")
    assert RUSSIAN not in page.text
    pinned = page.pinned("cp1251")
    assert (pinned.tree.body.text(), pinned.content_type) == (RUSSIAN, page.content_type)
    assert Page("", saved_bytes(pinned)).tree.body.text() == RUSSIAN
    assert saved_bytes(page) == page.body


def test_a_byte_order_mark_left_by_an_included_file_does_not():
    assert KOREAN in decode(codecs.BOM_UTF8 + html(KOREAN, "euc-kr").encode("cp949"))[0]


@pytest.mark.parametrize("codec", ["cp949", "utf-8"])
def test_a_character_cut_in_half_spoils_only_itself(codec):
    body = b"<a>" + "잘린 제목".encode(codec)[:-1] + b"</a>" + html(KOREAN).encode(codec)
    text, found = decode(body)
    assert (found, text.count("\ufffd"), KOREAN in text) == (codec, 1, True)


def test_rendered_text_is_not_decoded_again_by_its_old_meta_tag():
    assert Page.from_html(html(KOREAN, "euc-kr")).tree.body.text() == KOREAN


def test_a_plain_page_keeps_its_declared_charset_for_its_forms():
    assert decode(html("search", "euc-kr").encode())[1] == "cp949"


@given(st.binary(), st.sampled_from(["", "utf-8", "euc-kr", "utf-16", "big5", "iso-2022-jp"]))
def test_any_bytes_give_a_page(body, label):
    page = Page("http://a.example/", body, f"text/html; charset={label}")
    assert page.tree.root.tag == "html"
    assert page.resolve("?q=한") is not None


def test_real_pages_in_euc_kr(corpora):
    for row in gold(corpora, "ko-kinds")[::5]:
        body = page_bytes(corpora, "ko-kinds", row)
        assert decode(body, "text/html; charset=utf-8")[0] == body.decode("cp949", "replace")
