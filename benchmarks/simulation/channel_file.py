"""The shapes of the simulated APIs, and the channel file that a user would write for a site."""

import datetime as dt
import json
from typing import NamedTuple


class Shape(NamedTuple):
    results: str
    total: str
    next: str
    link: str
    published: str
    text: str


SHAPES = (
    Shape("items", "total", "next", "link", "pubDate", "content"),
    Shape("data.posts", "meta.total_count", "meta.next_token", "url", "created_at", "body"),
    Shape("response.docs", "response.numFound", "paging.next", "permalink", "date", "text"),
)


def api_answer(design, rows, total, following):
    shape, answer = SHAPES[design.json_shape], {}

    def item(row):
        moment = row.post.published
        moment = moment.astimezone(dt.UTC) if design.json_shape == 1 else moment
        text = {shape.text: "\n".join(row.post.paragraphs)} if design.has_text_in_json else {}
        stated = {shape.link: row.address, shape.published: moment.isoformat()}
        return {"id": row.post.id, "title": row.post.title, **stated, **text}

    values = {shape.results: [*map(item, rows)], shape.total: total, shape.next: following}
    for path, value in values.items():
        if value is not None:
            parent, _, name = path.rpartition(".")
            (answer.setdefault(parent, {}) if parent else answer)[name] = value
    return json.dumps(answer, ensure_ascii=False)


def channel_file(design, origin, cap):
    address = f"{origin}{design.list_address}?q={{keyword}}"
    if design.takes_period:
        address += "&from={since:%Y%m%d}&to={until:%Y%m%d}"
    leaves_it_to_the_pager = design.pager != "none" and not design.is_described
    if design.paging != "link" and not (leaves_it_to_the_pager and design.json_shape):
        address += f"&{design.page_field}={{{design.paging}}}"
    keys = {"site_name": "Simulated", "site_code": "simulated", "search_url": address}
    shape = SHAPES[design.json_shape]
    if design.paging in ("cursor", "link"):
        keys["next"] = shape.next
    if design.is_described and design.paging == "page":
        keys["first_page"] = design.first_page
    if design.is_described and cap:
        keys["result_cap"] = cap
    if design.kind == "api" and (design.is_described or design.has_text_in_json):
        keys |= {"results": shape.results, "fields.link": shape.link, "fields.title": "title"}
        keys["fields.published"] = shape.published
        keys |= {"fields.text": shape.text} if design.has_text_in_json else {}
        keys |= {"total": shape.total} if design.has_total and design.is_described else {}
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
