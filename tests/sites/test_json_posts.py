from wcproject.pages.page import Page
from wcproject.sitecrawl.json_posts import read_json_post


def test_a_json_post_whose_title_was_cut_inside_an_emoji():
    body = r'{"subject": "봄 축제\ud83c", "contents": "<p>첫 문단</p><p>둘째 문단</p>"}'
    post = read_json_post(Page("http://a.test/view", body.encode(), "application/json"))
    assert (post.title, post.text) == ("봄 축제", "첫 문단\n둘째 문단")
