"""Pages that sites show in place of a post, and the frames that they stand in."""

LOGIN_FORM = (
    "<form method='post' action='/login'><input type='text' name='id'>"
    "<input type='password' name='pw'><button>{}</button></form>"
)
COMMENT_FORM = (
    "<form><input name='name'><label>비밀번호</label><input type='password' name='pw'>"
    "<textarea></textarea><p>댓글을 쓰려면 로그인이 필요합니다.</p></form>"
)
TITLE = "가을 체육대회 참가 신청을 받습니다"


def bare(main, title="늘봄마을"):
    return f"<!doctype html><html><head><title>{title}</title></head><body>{main}</body></html>"


def marked(main, title="늘봄마을"):
    """A frame with landmarks, a login box and dated links at the side."""
    latest = "".join(
        f"<li><a href='/a/{n}'>마을 회관에서 알려 드리는 소식 {n}</a> 2021-02-0{n}</li>"
        for n in range(1, 6)
    )
    return bare(
        "<header><a href='/'>늘봄마을</a><nav><a href='/b'>게시판</a></nav></header>"
        f"<div id='wrap'><div id='container'>{main}</div><aside><p>로그인 후 이용해 주세요.</p>"
        f"{LOGIN_FORM.format('로그인')}<ul>{latest}</ul></aside></div>"
        "<footer>늘봄마을 주민회가 운영하는 누리집입니다. 권리는 글쓴이에게 있습니다.</footer>",
        title,
    )


def tabled(main, title="늘봄마을"):
    """A frame of tables, in which nothing says what is the menu, the login box or the footer."""
    menu = "".join(f"<a href='/m/{n}'>메뉴 {n}</a><br>" for n in range(6))
    return bare(
        f"<table><tr><td>{LOGIN_FORM.format('로그인')}{menu}</td><td><div>{main}</div></td></tr>"
        "</table><table><tr><td>Copyright 2004 늘봄마을. All rights reserved.</td></tr></table>",
        title,
    )


def post(body, title=TITLE, day="2021.03.03", after=""):
    info = f"<div class='info'><span>작성자 한소리</span> <span>{day}</span></div>" if day else ""
    return f"<div class='view'><h2>{title}</h2>{info}<div class='content'>{body}</div>{after}</div>"
