"""Invented pages of the kinds that the labelled sets lack: Korean boards, notices, blogs and news.

The model measures text without reading it, so the words are random syllables.
"""

import random

_SYLLABLES = (
    "가간감강개거건경계고공과관교구국군기나내년다단대도동로리마면모무문미민바발방보부비사산상생서선"
    "설성소수시신실아안양업여연영예오용우원위유의이인일자장재전정제조주중지진차청체최출치하학한해행화회"
)
_NAMES = {
    "body": "view_cont bbs_content board-view-con bo_v_con articleBody article_txt"
    " se-main-container write_div xe_content post-view entry"
    " txt dbData b_content substance newsct cn memo",
    "menu": "gnb lnb snb depth topmenu nav allmenu sitemap util quick left_menu",
    "head": "view_info board_head tit_area bo_v_info article_info top_area view-title subject",
    "comment": "comment cmt_list reply fdb_lst bo_vc memo_list re_box",
    "list": "board_list rank_news best related bbs_list popular aside tbl side_box",
    "foot": "footer foot_info ft copy bottom address",
    "caption": "caption img_desc photo_txt cap desc",
    "other": "wrap inner container contents content box area section sub_con row group fl clearfix",
}


class Inventor:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.telling = self.chance(0.65)
        self.semantic = self.chance(0.35)
        self.tables = not self.semantic and self.chance(0.25)
        self.labelled = self.chance(0.8)
        self.body = []

    def chance(self, share):
        return self.random.random() < share

    def count(self, least, most):
        """Small numbers are likelier."""
        return round(least * (most / least) ** self.random.random())

    def pick(self, *choices):
        return self.random.choice(choices)

    def words(self, least, most):
        return " ".join(
            "".join(self.random.choices(_SYLLABLES, k=self.pick(2, 2, 3, 3, 4, 5)))
            if self.chance(0.95)
            else str(self.count(1, 3000))
            for _ in range(self.count(least, most))
        )

    def label(self, *usual):
        return self.pick(*usual) if self.labelled else self.words(1, 1)

    def prose(self, least, most):
        return " ".join(
            (self.words(2, 8) + ", " if self.chance(0.3) else "") + self.words(4, 14) + "다."
            for _ in range(self.count(least, most))
        )

    def day(self):
        day = self.pick(".", "-").join(
            map(str, (self.pick(2020, 21), self.count(1, 12), self.count(1, 28)))
        )
        return day + self.pick("", " 14:05", " 09:31:20")

    def name(self, role):
        if self.chance(0.1):
            return ""
        name = self.pick(*_NAMES[role if self.telling else "other"].split())
        if not self.telling or role == "other":
            name += "_" + "".join(self.random.choices("bcdfgkmq", k=2))
        return f' {self.pick("class", "class", "id")}="{name}"'

    def box(self, role, content, tag="div"):
        if self.tables and self.chance(0.7):
            return f"<table><tr><td{self.name(role)}>{content}</td></tr></table>"
        tag = tag if self.semantic else "div"
        return f"<{tag}{self.name(role)}>{content}</{tag}>"

    def link(self, least=1, most=2):
        return f'<a href="/x">{self.words(least, most)}</a>'

    def several(self, make, least, most):
        return "".join(make() for _ in range(self.count(least, most)))

    def menu(self, depth):
        def item():
            below = self.menu(depth - 1) if depth and self.chance(0.8) else ""
            label = self.link() if self.chance(0.93) else f"<span>{self.words(1, 9)}</span>"
            return f"<li>{label}{below}</li>"

        return f"<ul>{self.several(item, 3, 9)}</ul>"

    def facts(self):
        pairs = [
            (self.label("작성자", "담당부서", "글쓴이", "부서"), self.words(1, 2)),
            (self.label("작성일", "등록일", "날짜"), self.day()),
            (self.label("조회", "조회수"), "1,204"),
        ]
        pairs = pairs[: self.pick(2, 3, 3)]
        values = ("02-120-3456", self.words(1, 5), self.words(1, 2))
        pairs += [(self.words(1, 1), value) for value in values[: self.pick(0, 0, 1, 3)]]
        self.random.shuffle(pairs)
        return self.listed(pairs)

    def contact(self):
        values = (self.words(1, 2), "02-120-3456", self.pick(self.day(), self.words(1, 8)))
        return self.listed([(self.words(1, 1), value) for value in values])

    def listed(self, pairs):
        outer, inner = self.pick(
            ("<div>{}</div>", "<dl><dt>{}</dt><dd>{}</dd></dl>"),
            ("<ul>{}</ul>", "<li><strong>{}</strong> {}</li>"),
            ("<p>{}</p>", "<span>{} : {}</span> | "),
            ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
        )
        return outer.format("".join(inner.format(*pair) for pair in pairs))

    def keep(self, text):
        self.body.append(text)
        return text

    def data_table(self):
        columns, wrap = self.count(2, 5), self.pick("{}", "<p>{}</p>", "<p><span>{}</span></p>")

        def cell():
            return wrap.format(self.keep(self.day() if self.chance(0.2) else self.words(1, 6)))

        def row():
            return "<tr>" + "".join(f"<td>{cell()}</td>" for _ in range(columns)) + "</tr>"

        return f"<table>{self.several(row, 2, 10)}</table>"

    def own_links(self, wrap):
        """Links that the writer put in: a pasted address, or a list of references."""

        def link(text):
            return f'<a href="/x">{self.keep(text)}</a>'

        if self.chance(0.6):
            return wrap.format(link(f"https://example.org/view/{self.count(1, 10**9)}"))
        return f"<ul>{self.several(lambda: f'<li>{link(self.words(1, 3))}</li>', 2, 15)}</ul>"

    def line(self, kind):
        if kind == "news":
            return self.prose(1, 4) if self.chance(0.9) else self.words(3, 7)
        if kind == "notice":
            mark = self.pick("1. ", "가. ", "○ ", "- ", "※ ", "□ ", "")
            fact = f"{self.words(1, 2)} : {self.pick(self.day(), self.words(1, 8))}"
            return mark + self.pick(self.prose(1, 2), self.words(1, 9), fact)
        return self.words(2, 14) + self.pick("", "", "", ".", "..", "?", "!", "ㅋㅋ", "~")

    def items(self):
        tag, wrap = self.pick("ul", "ol"), self.pick("{}", "<p class=p0><span>{}</span></p>")
        most = self.pick(1, 2, 8)

        def item():
            return f"<li>{wrap.format(self.keep(self.words(1, most)))}</li>"

        return f"<{tag}>{self.several(item, 2, 20)}</{tag}>"

    def text(self, kind, title):
        wrap = self.pick(
            "{}<br>", "{}<br><br>", "<p>{}</p>", "<p>{}</p>", "<div>{}</div>",
            '<p class="p0"><span class="s1">{}</span></p>',
        )  # fmt: skip
        least, most = {
            "news": (2, 20),
            "notice": (1, self.pick(3, 25)),
            "post": (1, 6),
            "blog": (4, 70),
        }[kind]
        caption, parts = self.name("caption"), []
        if kind == "notice" and self.chance(0.3):  # Many a notice says little more than its title.
            parts.append(wrap.format(self.keep(f"{title} {self.words(2, 6)}다.")))
        for _ in range(self.count(least, most) - len(parts)):
            parts.append(wrap.format(self.keep(self.line(kind))))
            if kind == "notice" and self.chance(0.1):
                parts.append(self.data_table())
            elif kind == "news" and self.chance(0.1):
                parts.append(f"<div><img src=a><p{caption}>▲ {self.words(3, 12)}</p></div>")
            elif kind != "news" and self.chance(0.08):
                parts.append(self.own_links(wrap))
            elif kind != "news" and self.chance(0.05):
                parts.append(self.items())
            elif self.chance(0.12):
                parts.append("<p><img src=a></p>")
        if kind == "blog" and self.chance(0.5):
            part = f"<div{self.name('other')}><div{self.name('other')}>{{}}</div></div>"
            step = self.count(2, 6)
            parts = [part.format("".join(parts[n : n + step])) for n in range(0, len(parts), step)]
        return "".join(parts)

    def comments(self):
        tag, head, text = self.pick("li", "div"), self.name("head"), self.name("body")
        own, actions = self.name("comment"), self.pick("", self.link() + self.link())

        def comment():
            said = "<br>".join(self.line("post") for _ in range(self.count(1, 3)))
            return (
                f"<{tag}{own}><div{head}><b>{self.words(1, 1)}</b> {self.day()}</div>"
                f"<div{text}>{self.prose(1, 4) if self.chance(0.2) else said}</div>"
                f"{actions}</{tag}>"
            )

        rules = f"<form><textarea></textarea><p>{self.prose(1, 3)}</p></form>"
        listed = f"<h3>{self.words(1, 2)}</h3><div>{self.several(comment, 1, 30)}</div>"
        return self.box("comment", listed + self.pick("", rules), "section")

    def other_posts(self):
        outer, inner = self.pick(
            ("table", "<tr><td>12</td><td>{}</td><td>{}</td><td>{}</td></tr>"),
            ("table", "<tr><td>{1}</td><td>{0} [3]</td><td>{1}</td><td>{2}</td><td>57</td></tr>"),
            ("ul", "<li>{}</li>"),
            ("ul", "<li>{0} {1} : {3}</li>"),
            ("ul", "<li>{0}<span>{2}</span></li>"),
            ("div", "<dl><dt>{0}</dt><dd>{3}...</dd></dl>"),
        )

        def post():
            return inner.format(self.link(3, 9), self.words(1, 1), self.day(), self.words(4, 30))

        posts = f"<{outer}>{self.several(post, 4, 50)}</{outer}>"
        return self.box("list", f"<h3>{self.words(1, 3)}</h3>{posts}", "aside")

    def small_print(self):
        choices = "".join(f"<input type=radio><label>{self.words(1, 2)}</label>" for _ in range(5))
        return self.box(
            "other",
            self.pick(
                f"<p>{self.words(5, 9)}?</p>{choices}{self.contact()}",
                f"<img src=a><p>{self.prose(1, 3)}</p>",
                self.several(lambda: f"<div>{self.words(5, 25)}</div>", 1, 3),
                f"<h3>{self.words(1, 3)}</h3>"
                + self.several(lambda: f"<p>{self.prose(1, 2)}</p>", 1, 4),
            ),
        )

    def panels(self):
        """Help texts and dialogs that a style sheet hides."""

        def panel():
            lines = self.several(
                lambda: self.box("other", self.pick(self.prose(1, 1), self.words(1, 6))), 1, 4
            )
            return self.box(
                "other",
                self.pick(f"<h3>{self.words(1, 2)}</h3>{lines}", self.contact(), self.menu(0)),
            )

        return self.box("other", self.several(panel, 2, 25))

    def post(self, kind, title):
        heading = self.pick("h1", "h2", "h3", "h4", "div", "p", "strong")
        text = self.text(kind, title)
        files = self.several(lambda: f"<li><a href=f>{self.words(2, 6)}.hwp</a> (52KB)</li>", 1, 3)
        files = (
            f"<dl><dt>{self.label('첨부', '첨부파일', '파일')}</dt><dd><ul>{files}</ul></dd></dl>"
        )
        files = files if kind == "notice" and self.chance(0.7) else ""
        if kind == "notice" and self.chance(0.4):
            facts = f"<tr><th>{self.label('작성자', '부서')}</th><td>{self.words(1, 2)}</td>"
            facts += f"<th>{self.label('등록일', '작성일')}</th><td>{self.day()}</td></tr>"
            name = self.pick("", self.name("body"))
            rows = [f"<tr>{self.pick('', '<th>내용</th>')}<td{name}>{text}</td></tr>"]
            rows.insert(self.pick(0, 1), f"<tr><td>{files}</td></tr>")
            return (
                f"<table><caption>{self.pick(self.words(2, 14), self.prose(1, 1))}</caption>"
                f"<tr>{self.pick('', '<th>제목</th>')}<td>{title}</td></tr>"
                f"{facts}{''.join(rows)}</table>"
            )
        head = self.box("head", f"<{heading}>{title}</{heading}>{self.facts()}", "header")
        tools = self.box("other", self.menu(0)) if self.chance(0.3) else ""
        tools += f"<h2>{self.words(1, 2)}</h2>" if self.chance(0.15) else ""
        if self.chance(0.3):  # No box of their own sets the title and facts apart.
            head = f"<{heading}{self.name('head')}>{title}</{heading}>{self.facts()}"
        parts = [self.box("body", text, self.pick("div", "article")), files]
        return head + tools + "".join(parts[:: self.pick(1, -1)])

    def page(self):
        kind = self.pick("news", "notice", "notice", "notice", "post", "post", "blog")
        title, site = self.words(3, 12) + self.pick("", "", "", ".", "?"), self.words(1, 2)

        def maybe(share, make):
            return make() if self.chance(share) else ""

        def neighbour():
            other = self.link(3, 9) if self.chance(0.8) else self.prose(1, 1)
            shape = self.pick("<dl><dt>{}</dt><dd>{}</dd></dl>", "<p><b>{}</b> {}</p>")
            return shape.format(self.label("이전글", "다음글"), other)

        main = (
            maybe(0.6, lambda: f"<h2>{self.words(1, 2)}</h2><p>{self.link()} &gt; {site}</p>")
            + maybe(0.15, self.small_print)
            + maybe(0.3, self.panels)
            + self.box("other", self.post(kind, title), "article")
            + maybe(0.25, self.small_print)
            + maybe(0.5, lambda: f"<p><a href=l>{self.label('목록')}</a></p>")
            + maybe(0.5, lambda: self.box("other", neighbour() + neighbour()))
            + maybe(0.2, self.other_posts)
            + maybe(0.05 if kind == "notice" else 0.7, self.comments)
            + maybe(0.8 if kind == "post" else 0.3, self.other_posts)
            + maybe(0.3, self.panels)
            + maybe(0.5, self.small_print)
        )
        columns = [
            self.box("other", main, "main"),
            maybe(0.6, lambda: self.box("menu", self.menu(1))),
        ]
        columns += [maybe(0.4, self.other_posts), maybe(0.3, self.other_posts)]
        self.random.shuffle(columns)
        address = (
            f"(04524) {self.words(4, 9)} TEL : 02-120-3456 {maybe(0.5, lambda: self.prose(1, 3))}"
        )
        foot = f"{self.menu(0)}<p>{address}</p><p>Copyright © {site}. All rights reserved.</p>"
        top = self.box("menu", self.menu(self.pick(0, 1, 2, 2)), "nav")
        quoted = (
            " ".join(self.body)[:150] if self.chance(0.25 if kind == "notice" else 0.7) else site
        )
        is_untitled = kind == "notice" and self.chance(0.5)
        declared = site if is_untitled else self.pick(title, f"{title} | {site}", site)
        return (
            f"<html><head><title>{declared}</title>"
            f"{maybe(0.8, lambda: f'<meta name=description content={quoted!r}>')}</head><body>"
            f"{top}{maybe(0.25, self.small_print)}{self.box('other', ''.join(columns))}"
            f"{self.box('foot', foot, 'footer')}{maybe(0.2, self.small_print)}</body></html>"
        )


def invent(seed):
    """A page and its body text."""
    inventor = Inventor(seed)
    return inventor.page(), "\n".join(inventor.body)
