"""Write a simulated site's HTML."""

from dataclasses import dataclass
from html import escape

MENU = ("/about", "/contact", "/files", "/login")
PASSWORD = (
    '<form method="post" action="/login"><input name="user"><input type="password" name="pw">'
    '<input type="submit"></form>'
)


@dataclass
class Row:
    post: object
    address: str
    number: str


def link(address, text, attributes=""):
    return f'<a href="{escape(address)}"{attributes}>{text}</a>'


def bare(design, title, body):
    head = f'<head><meta charset="utf-8"><title>{title}</title></head>'
    return f'<!doctype html><html lang="{design.language.code}">{head}<body>{body}</body></html>'


def framed(design, title, content, most_read):
    """`content` between the site's menu, side boxes and footer."""
    language = design.language

    def part(tag, name, inner):
        tag = tag if design.has_landmarks else "div"
        return f'<{tag} id="{name}">{inner}</{tag}>'

    labels = language.labels.split("|")
    entries = zip(MENU, language.menu.split("|"), strict=True)
    menu = "".join(f"<li>{link(*entry)}</li>" for entry in entries)
    top = f'<div class="logo">{link("/", language.site)}</div>'
    top += part("nav", "gnb", f"<ul>{menu}</ul>")
    side = PASSWORD * design.has_login_box
    if design.has_side_box:
        items = "".join(f"<li>{link(row.address, row.post.title)}</li>" for row in most_read)
        side += f"<h3>{labels[2]}</h3><ol>{items}</ol>"
    body = (
        part("header", "top", top)
        + part("main", "contents", content)
        + (side and part("aside", "right", side))
        + part("footer", "bottom", f"<p>© {language.site} · 02-555-0100</p>")
    )
    return bare(design, f"{title} | {language.site}", body)


def _row(design, row, is_pinned):
    post, mark = row.post, ' class="fixed"' * is_pinned
    title, day = link(row.address, post.title), post.published.strftime(design.row_day)
    number = design.language.labels.split("|")[1] if is_pinned else row.number
    if design.layout == "table":
        cells = [number] * (design.numbers != "none") + [title, post.writer]
        cells += [day] * bool(day) + [post.id * 7 % 311]
        return f"<tr{mark}>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
    number = number and f'<span class="no">{number}</span> '
    about = f'<span class="name">{post.writer}</span>' + (
        day and f' <span class="day">{day}</span>'
    )
    snippet = f"<p>{post.paragraphs[0][:45]}…</p>"
    if design.layout == "list":
        snippet *= design.kind == "search"
        return f"<li{mark}>{number}<strong>{title}</strong>{snippet}<div>{about}</div></li>"
    picture = link(row.address, f'<img src="/thumbs/{post.id}.jpg" alt="">')
    inner = f"{picture}{number}<h3>{title}</h3>{snippet}<div>{about}</div>"
    return f'<div class="card{" fixed" * is_pinned}">{inner}</div>'


def rows(design, pinned, listed):
    inner = "".join(
        [_row(design, row, True) for row in pinned] + [_row(design, row, False) for row in listed]
    )
    if design.layout == "table":
        names = design.language.columns.split("|")
        shown = (design.numbers != "none", True, True, design.row_day, True)
        head = "".join(f"<th>{name}</th>" for name, on in zip(names, shown, strict=True) if on)
        return f"<table><thead><tr>{head}</tr></thead><tbody>{inner}</tbody></table>"
    if design.layout == "list":
        return f'<ul class="items">{inner}</ul>'
    return f'<div class="grid">{inner}</div>'


def pager(design, place, pages, is_full, address_of):
    """`place` counts from 0, and the labels from 1."""
    if design.pager == "none" or place >= pages:
        return ""
    if is_full and design.offers_next_when_full and design.pager in ("next", "rel"):
        pages = max(pages, place + 2)
    start, end = {
        "numbers": (0, pages),
        "blocks": (place // 3 * 3, place // 3 * 3 + 3),
        "window": (max(place - 1, 0), place + 2),
    }.get(design.pager, (0, 0))
    links = [
        f"<b>{each + 1}</b>" if each == place else link(address_of(each), each + 1)
        for each in range(start, min(end, pages))
    ]
    following = end if design.pager == "blocks" else place + 1
    if following < pages and design.pager != "numbers":
        links.append(
            link(address_of(following), design.next_label, ' rel="next"' * (design.pager == "rel"))
        )
    if following < pages and design.pager == "window":
        links.append(link(address_of(pages - 1), design.last_label))
    return f'<div class="pages">{" ".join(links)}</div>'


def post_content(design, post, body, neighbours):
    _, title, writer, date, _ = design.language.columns.split("|")
    board, _, _, back, *directions = design.language.labels.split("|")
    day = post.published.strftime(design.post_day)
    content = {
        "table": f"<h2>{board}</h2><table><tr><th>{title}</th><td>{post.title}</td></tr>"
        f"<tr><th>{writer}</th><td>{post.writer}</td></tr><tr><th>{date}</th><td>{day}</td></tr>"
        f'<tr><td colspan="2">{body}</td></tr></table>',
        "article": f'<article><h1>{post.title}</h1><div class="meta"><span class="author">'
        f'{post.writer}</span> <time datetime="{post.published.isoformat()}">{day}</time></div>'
        f'<div class="entry">{body}</div></article>',
        "divs": f'<h2>{board}</h2><div class="view"><h3 class="tit">{post.title}</h3>'
        f'<ul class="info"><li>{writer} {post.writer}</li><li>{date} {day}</li></ul>'
        f'<div class="txt">{body}</div></div>',
    }[design.post_layout]
    if design.has_neighbours:
        items = (
            f"<li>{label} {link(row.address, row.post.title)}</li>"
            for label, row in zip(directions, neighbours, strict=True)
            if row
        )
        content += f'<ul class="around">{"".join(items)}</ul>'
    return content + (f"<p>{link(design.list_address, back)}</p>" if design.kind == "board" else "")
