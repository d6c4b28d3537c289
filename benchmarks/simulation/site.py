"""A simulated site: its posts, how they change, and its answer to each request."""

import datetime as dt
import json
import random
import re
import threading
from collections import Counter
from urllib.parse import urlencode

from benchmarks.simulation import markup
from benchmarks.simulation.channel_file import api_answer
from benchmarks.simulation.designs import draw_design
from benchmarks.simulation.faults import Faults, draw_faults
from benchmarks.simulation.markup import Row
from benchmarks.simulation.posts import Writer, moments
from tests.support.server import Answer

HEALTHY_SHARE = 0.35
_JSON = "application/json"


class SimulatedSite:
    """All of it follows from the seed, except the order in which requests come."""

    def __init__(self, seed):
        chance = self.chance = random.Random(seed)
        design = self.design = draw_design(chance)
        self.seed, self.origin = seed, ""
        self.keyword = "" if design.kind == "board" else design.language.keyword
        self.writer = Writer(design.language, chance)
        size = design.page_size
        count = chance.choice((chance.randint(1, 12), chance.randint(size, 23), 2 * size, 15))
        words = [self.keyword] * count + [""] * (6 if self.keyword else 0)
        chance.shuffle(words)
        times = moments(len(words), chance)
        self.posts = [*map(self.writer.post, times, words)]
        self.ever = {post.id: post for post in self.posts}
        self.lasting = set(self.ever)
        """The posts that have existed from the start until now."""
        others = [post for post in self.posts if not (self.keyword and post.has(self.keyword))]
        self.most_read = chance.sample(others, min(len(others), 5))
        self.pinned = chance.sample(others, min(len(others), 2)) * (design.pinned != "none")
        self.period = None
        if design.takes_period or chance.random() < 0.5:
            first, last = sorted(chance.choices(times, k=2))
            ends = chance.choice(((first, last), (first, times[-1]), (times[0], times[-1])))
            self.period = tuple(moment.date() for moment in ends)
        self.faults = Faults()
        if chance.random() >= HEALTHY_SHARE:
            wanted = filter(self.is_wanted if design.takes_period else self.is_hit, self.posts)
            self.faults = draw_faults(design, [*wanted], chance)
        self.stop_at = chance.randint(2, 4 + count // 2) if chance.random() < 0.2 else None
        """The request at which the user presses Ctrl-C."""
        self.stop = None
        self.log, self._counts, self._lock = [], Counter(), threading.Lock()

    def is_hit(self, post):
        return post.has(self.keyword)

    def is_wanted(self, post):
        is_in_period = not self.period or self.period[0] <= post.published.date() <= self.period[1]
        return is_in_period and self.is_hit(post)

    def pause(self):
        """Let time pass, as it does before a retry or between two commands."""
        if self._count("pauses") <= 3:
            self._change(self.faults.change_at_pauses)

    def _count(self, key):
        self._counts[key] += 1
        return self._counts[key]

    def _change(self, sizes):
        for size in sizes:
            for _ in range(size):
                latest = self.ever[max(self.ever)].published
                post = self.writer.post(latest + dt.timedelta(minutes=7), self.keyword)
                self.posts.append(post)
                self.ever[post.id] = post
                self.log.append(f"post {post.id} arrives")
            for _ in range(-size):
                if len(hits := [*filter(self.is_hit, self.posts)]) > 1:
                    self.posts.remove(post := self.chance.choice(hits))
                    self.lasting.discard(post.id)
                    self.log.append(f"post {post.id} is deleted")

    def __call__(self, asked):
        with self._lock:
            if self._count("requests") == self.stop_at:
                self.log.append("Ctrl-C")
                self.stop()
            self._remark = ""
            answer = self._answer(asked)
            self.log.append(f"GET {asked.target} {self._remark}")
            return answer

    def _answer(self, asked):
        design = self.design
        before, _, after = map(re.escape, design.post_address.partition("{id}"))
        if match := re.match(rf"{before}(\d+){after}", asked.target):
            return self._post(int(match[1]))
        if asked.target.startswith(design.list_address) and asked.path in design.list_address:
            return self._list(asked.query)
        if asked.path == "/notice":
            return self._notice(self._redirected, "framed")
        if asked.path in ("/", *markup.MENU):
            content = markup.PASSWORD if asked.path == "/login" else design.language.site
            return self._framed(design.language.site, f"<div>{content}</div>")
        return None

    def _row(self, post, number="", carried=""):
        address = self.design.post_address.format(id=post.id)
        address += carried and ("&" if "?" in address else "?") + carried
        return Row(post, self.origin * (self.design.kind == "api") + address, str(number))

    def _framed(self, title, content):
        most_read = [self._row(post) for post in self.most_read if post in self.posts]
        return markup.framed(self.design, title, content, most_read)

    def _post(self, number):
        post, fault = self.ever.get(number), self.faults.posts.get(number)
        if post not in self.posts:
            heading, text = self.design.language.gone.split("|")[0].split("/")
            page = self._framed(heading, f"<h2>{heading}</h2><p>{text}</p>")
            return Answer(page, 200 if self.faults.kinds and self.seed % 2 else 404)
        body = "".join(f"<p>{paragraph}</p>" for paragraph in post.paragraphs)
        is_faulty = fault and self._count(("post", number)) <= fault.times
        if is_faulty and fault.form == "titled":
            body = f"<p>{fault.wording.split('/')[1]}</p>{markup.PASSWORD}"
        place = self.posts.index(post)
        around = [
            self._row(self.posts[each]) if 0 <= each < len(self.posts) else None
            for each in (place - 1, place + 1)
        ]
        page = self._framed(post.title, markup.post_content(self.design, post, body, around))
        return self._failure(fault, page) if is_faulty else page

    def _failure(self, fault, page):
        """What is sent in place of `page`."""
        self._remark = f"-> {fault.answer}"
        if fault.answer.isdigit():
            return Answer("<h1>Server error</h1>", int(fault.answer), {"Retry-After": "0"})
        if fault.answer == "dropped":
            return lambda connection: None
        if fault.answer == "cut off":
            body = page.encode()
            head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n"
            return lambda connection: connection.sendall(head % len(body) + body[: len(body) // 2])
        if fault.answer == "blank":
            return ""
        self._remark += f", {fault.form}"
        if fault.form == "redirect":
            self._redirected = fault
            return Answer("", 302, {"Location": "/notice"})
        return page if fault.form == "titled" else self._notice(fault, fault.form)

    def _notice(self, fault, form):
        heading, text = fault.wording.split("/")
        if form == "alert":
            return markup.bare(self.design, "", f'<script>alert("{text}");history.back();</script>')
        password = markup.PASSWORD * (fault.answer == "login" and self.seed % 3 > 0)
        content = f'<div class="box"><h2>{heading}</h2><p>{text}</p>{password}</div>'
        if form == "bare":
            return markup.bare(self.design, heading, content)
        return self._framed(heading, content)

    def _ordered(self, query, place):
        design = self.design
        first, last = query.get("from") or "0", query.get("to") or "9"
        posts = [
            post
            for post in self.posts
            if post.has(query.get("q", "")) and first <= f"{post.published:%Y%m%d}" <= last
        ]
        posts = posts if design.order == "oldest" else posts[::-1]
        if "ties" in self.faults.kinds:
            # A database's ties follow its query plan, and a cluster's the replica that answers.
            turn = place if self.seed % 2 else self._counts["lists"]
            random.Random(f"{self.seed} {turn}").shuffle(posts)
            if design.order != "relevance":
                posts.sort(key=lambda post: post.published.date(), reverse=design.order == "newest")
        if design.order == "relevance":
            posts.sort(key=lambda post: -post.score)
        return posts

    def _start(self, query):
        """The place in the list of the first row that is asked for."""
        design = self.design
        digits = re.search(r"\d+", query.get(design.page_field, ""))
        if not digits:
            return 0
        if design.paging == "cursor":

            def rank(post):
                return post.score * (design.order == "relevance"), post.id

            last = rank(self.ever[int(digits[0])])
            return sum(rank(post) >= last for post in self._ordered(query, 0))
        step = design.page_size if design.paging == "page" else 1
        return max(int(digits[0]) - design.first_page, 0) * step

    def _address(self, query, value):
        path, _, _ = self.design.list_address.partition("?")
        return f"{path}?{urlencode(query | {self.design.page_field: value})}"

    def _list(self, query):
        design, faults = self.design, self.faults
        self._change(faults.changes.get(self._count("lists"), ()))
        start = self._start(query)
        place = start // design.page_size
        posts = self._ordered(query, place)
        fault = faults.lists.get(place) if query.get("q", "") == self.keyword else None
        if not fault or self._count(("list", place)) > fault.times:
            return self._list_page(query, posts, start)
        page = self._list_page(query, [] if fault.answer == "no results" else posts, start, False)
        if fault.answer == "no results":
            self._remark = "-> a false page of no results"
        elif design.kind == "api" and fault.wording != "/" and fault.form != "bare":
            self._remark = f"-> {fault.answer}, as JSON"
            error = {"error": {"code": 17, "message": fault.wording.split("/")[1]}}
            page = Answer(json.dumps(error), content_type=_JSON)
        else:
            page = self._failure(fault, page.body)
        self.pause()
        return page

    def _list_page(self, query, posts, start, may_end=True):
        design, faults, size = self.design, self.faults, self.design.page_size
        reachable = posts[: faults.cap or None]
        total = len(reachable if faults.total_is_capped else posts)
        stated = max(total + faults.total_error, 1) if total else 0
        pages = -(-len(reachable) // size)
        if may_end and start and start >= len(reachable):
            if design.past_end.isdigit() and design.paging not in ("cursor", "link"):
                self._remark = f"-> {design.past_end}"
                return Answer("Not found", int(design.past_end))
            start = {"last": max(pages - 1, 0) * size, "first": 0}.get(design.past_end, start)
        shown = reachable[start : start + size]
        self._remark = f"-> {[post.id for post in shown]}"
        stated = stated if design.has_total else None
        if design.kind == "api":
            has_more = start + size - design.offers_next_when_full < len(reachable)
            return self._api_page(query, shown, start, has_more, stated)

        def value_of(place):
            return place + design.first_page if design.paging == "page" else place * size

        place = start // size
        carried = f"{design.page_field}={value_of(place)}" * design.links_carry_page
        numbers = {
            "down": range(total - start, -size, -1),
            "up": range(start + 1, start + size + 1),
        }
        numbers = numbers.get(design.numbers) or [
            post.id if design.numbers == "ids" else "" for post in shown
        ]
        rows = [self._row(*each, carried) for each in zip(shown, numbers, strict=False)]
        is_pinned = design.pinned == "every" or not place
        pinned = [self._row(p, "", carried) for p in self.pinned if is_pinned and p in self.posts]
        title = query.get("q") or design.language.labels.split("|")[0]
        content = f"<h2>{title}</h2>"
        if stated is not None:
            content += f'<p class="count">{design.total_wording.format(n=stated)}</p>'
        content += markup.rows(design, pinned, rows)
        if not rows and (design.past_end != "silent" or not posts):
            content += f"<p>{design.no_results}</p>"
        is_full = len(shown) == size
        content += markup.pager(
            design, place, pages, is_full, lambda p: self._address(query, value_of(p))
        )
        return Answer(self._framed(title, content))

    def _api_page(self, query, shown, start, has_more, total):
        """A cursor names the last post shown. After an empty page it is marked with an `e`."""
        design, following = self.design, None
        value = query.get(design.page_field, "")
        is_empty = start // design.page_size in self.faults.empty_cursor_pages
        if shown and is_empty and not value.endswith("e"):
            shown, following, self._remark = [], f"{value}e", "-> empty, with a cursor"
        elif has_more and design.paging == "cursor":
            following = f"cG{shown[-1].id}Zx"
        elif has_more and design.paging == "link":
            following = start + design.page_size
        if following and design.paging == "link":
            following = self.origin + self._address(query, following)
        rows = [*map(self._row, shown)]
        return Answer(api_answer(design, rows, total, following), content_type=_JSON)
