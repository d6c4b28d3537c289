"""Draw how a healthy site looks and pages, and what its user asks for."""

from dataclasses import dataclass

from benchmarks.simulation.languages import LANGUAGES, Language, one_of

ADDRESSES = (
    ("/bbs/list.do?bbsId=NEWS", "pageIndex", "/bbs/view.do?bbsId=NEWS&nttId={id}"),
    ("/board.php?table=news", "page", "/board.php?table=news&no={id}"),
    ("/news/", "page", "/news/{id}"),
    ("/community/list", "p", "/community/read/{id}.html"),
)
"""A board's list, the field that pages it, and a post."""


@dataclass(frozen=True)
class Design:
    kind: str
    """`board`, `search` (HTML) or `api` (JSON)."""
    language: Language
    page_size: int
    order: str
    paging: str
    first_page: int
    pager: str
    past_end: str
    offers_next_when_full: bool
    """Whether a full page leads on, by a lone "next" or a cursor, even if it is the last."""
    has_total: bool
    takes_period: bool
    list_address: str
    page_field: str
    post_address: str
    layout: str
    numbers: str
    row_day: str
    """The format of a row's date, or nothing."""
    post_day: str
    post_layout: str
    has_landmarks: bool
    has_side_box: bool
    has_login_box: bool
    has_neighbours: bool
    links_carry_page: bool
    pinned: str
    next_label: str
    last_label: str
    total_wording: str
    no_results: str
    json_shape: int
    has_text_in_json: bool
    is_described: bool
    """Whether the channel file has the optional keys, beyond those that it needs."""


def draw_design(chance):
    def pick(options):
        return chance.choice(options.split())

    def maybe(share):
        return chance.random() < share

    kind, language = pick("board board search search api"), chance.choice(LANGUAGES)
    is_board, is_api = kind == "board", kind == "api"
    list_address, page_field, post_address = chance.choice(ADDRESSES)
    paging = pick("page offset cursor cursor link" if is_api else "page page page page offset")
    pagers = "numbers blocks window next rel" + ("" if is_board else " none none")
    day = one_of(language.days, chance)
    row_days = (day, day, day, day, "", "%m-%d" if language.code == "ko" else day)
    return Design(
        kind=kind,
        language=language,
        page_size=chance.choice((5, 5, 5, 5, 6, 6, 10)),
        order=pick("newest " * 9 + "oldest" if is_board else "newest newest newest relevance"),
        paging=paging,
        first_page=0 if paging != "page" or maybe(0.2) else 1,
        pager="none" if is_api else pick(pagers),
        past_end=pick("words words 400 404" if is_api else "words words silent last first 404"),
        offers_next_when_full=maybe(0.25),
        has_total=maybe(0.5),
        takes_period=not is_board and maybe(0.6),
        list_address={"search": "/search", "api": "/api/search"}.get(kind, list_address),
        page_field={"page": page_field, "offset": "start"}.get(paging, "after"),
        post_address=post_address,
        layout=pick("table table list cards" if is_board else "table list list cards"),
        numbers="none"
        if is_api
        else pick("down down ids none" if is_board else "down up none none"),
        row_day=chance.choice(row_days),
        post_day=day.replace("%y", "%Y") + chance.choice(("", " %H:%M")),
        post_layout=pick("table article divs"),
        has_landmarks=maybe(0.6),
        has_side_box=maybe(0.4),
        has_login_box=maybe(0.15),
        has_neighbours=is_board and maybe(0.3),
        links_carry_page=is_board and maybe(0.4),
        pinned="none"
        if is_api
        else pick("none none first every" if is_board else "none " * 7 + "every"),
        next_label=one_of(language.next_page, chance),
        last_label=one_of(language.last_page, chance),
        total_wording=one_of(language.totals, chance),
        no_results=one_of(language.no_results, chance),
        json_shape=chance.randrange(3),
        has_text_in_json=is_api and maybe(0.5),
        is_described=maybe(0.5),
    )
