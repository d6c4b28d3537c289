"""Board pages in the markup styles that sites use, with their truth."""

from dataclasses import dataclass

URL = "http://town.test/board/list?id=free"
HEADS = ("번호", "제목", "작성자", "등록일", "조회")


@dataclass(frozen=True)
class Post:
    number: int
    title: str
    writer: str = "김하늘"
    date: str = "2021.03.04"
    pinned: bool = False

    @property
    def url(self):
        return f"/board/view?id=free&no={self.number + 500}"


def posts(count, pinned=0):
    notices = [Post(900 + n, f"이용 수칙 안내 {n}", pinned=True) for n in range(pinned)]
    return notices + [Post(n, f"마을 소식 {n}번째 이야기") for n in range(count, 0, -1)]


SORTING = "".join(f'<th><a href="?id=free&by=c{n}">{h}</a></th>' for n, h in enumerate(HEADS))
CELLS = (
    '<td>{number}<td><a href="{url}">{title}</a> <a href="{url}&to=c">[3]</a>'
    ' <a href="/get?file={n}"><img alt="아주 긴 이름이 붙은 {n}번째 붙임 자료.hwp"></a>'
    "<td>{writer}<td>{date}<td>41"
)
# A style is the box around the rows, a row, and whether rows show numbers.
STYLES = {
    "table": (f"<table><thead><tr>{SORTING}</thead>{{}}</table>", f"<tr>{CELLS}</tr>", True),
    "old table": (
        f"<table><tr><td>{'<td>'.join(HEADS)}</tr>{{}}</table>",
        f"<tr>{CELLS}</tr><tr><td colspan=5 height=1></tr>",
        True,
    ),
    "imitated table": (
        f"<ul><li><div>{'</div><div>'.join(HEADS)}</div></li>{{}}</ul>",
        '<li><div>{number}</div><div><a href="{url}">{title}<span>NEW</span></a></div>'
        '<div><a href="/profile/{n}">{writer}</a></div><div>{date}</div><div>41</div></li>',
        True,
    ),
    "gallery": (
        '<ul class="gallery">{}</ul>',
        '<li class="{mark}"><a href="{url}"><img src="/t.jpg"></a><p><a href="{url}">{title}</a>'
        "</p><dl><dt>작성자<dd>{writer}<dt>작성일<dd>{date}</dl></li>",
        False,
    ),
    "linked cards": (
        "<div>{}</div>",
        '<a class="card {mark}" href="{url}"><h3>{title}</h3><p>2019.01.02 에 열린 모임에서 나온 '
        "이야기를 간추려 여러분께 차례로 전해 드립니다. "
        "많은 관심을 부탁드리며 다음 모임에서 뵙겠습니다</p>"
        '<span class="nick">{writer}</span><span class="date">{date}</span></a>',
        False,
    ),
    "blog": (
        "{}",
        '<article class="post {mark}"><header><h2><a href="{url}">{title}</a></h2></header>'
        '<p>첫 문단입니다.</p><footer>by <a rel="author" href="/author/a{n}/">{writer}</a> '
        '<time>{date}</time> <a href="/tag/t{n}/">t{n}</a></footer></article>',
        False,
    ),
    "forum": (
        "<table><tr><th>Topic<th>Replies<th>Last post</tr>{}</table>",
        '<tr class="{mark}"><td><a href="{url}">{title}</a><div>by <a href="/u/m{n}">{writer}</a> '
        '» {date}</div><td>7<td>by <a href="/u/z">zed</a> <a href="/post/9{n}">2022.05.06</a></tr>',
        False,
    ),
}
_SIDE_ROWS = "".join(
    f'<li><a href="/board/view?id=news&no={n}">다른 게시판에 올라온 꽤 긴 제목의 글 {n}</a> '
    "<span>2021.03.09</span></li>"
    for n in range(8)
)
SIDES = {
    "none": "",
    "aside": f"<aside><ul>{_SIDE_ROWS}</ul></aside>",
    "class": f'<div class="latest"><ul>{_SIDE_ROWS}</ul></div>',
    "heading": f"<div><h3>인기 글</h3><ul>{_SIDE_ROWS}</ul></div>",
}


def rows(style, shown):
    around, row, _ = STYLES[style]
    return around.format(
        "".join(
            row.format(
                **{**vars(post), "number": "공지" if post.pinned else post.number},
                n=post.number,
                url=post.url,
                mark="sticky" * post.pinned,
            )
            for post in shown
        )
    )


def page(main, side="none", name="자유게시판", pager="", frame="content"):
    menu = "".join(f'<li><a href="/board/list?id=b{n}">{n}번 마을 게시판</a>' for n in range(12))
    return (
        f"<title>{name}</title><div><ul>{menu}</ul></div><div>{SIDES[side]}"
        f'<div class="{frame}"><h2>{name}</h2>{main}<div>{pager}</div>'
        '<a href="/board/write?id=free">글쓰기</a></div></div>'
        '<div><a href="/privacy">개인정보 처리방침 안내</a></div>'
    )
