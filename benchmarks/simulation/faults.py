"""Draw what goes wrong on a site."""

from dataclasses import dataclass, field

ALWAYS = 1000
KINDS = (
    "arrivals",
    "deletions",
    "ties",
    "list faults",
    "list faults",
    "post faults",
    "closed posts",
    "wrong total",
    "cap",
    "empty cursor pages",
)
_NETWORK = ("500", "502", "503", "dropped", "cut off", "blank")
_LOOK_LIKE_THE_END = ("no results", "gone")


@dataclass
class Fault:
    """What is sent in place of a page, the first `times` that it is asked for."""

    answer: str
    times: int
    form: str
    """A notice is `bare`, `framed`, an `alert`, behind a `redirect`, or `titled` like its post."""
    wording: str


@dataclass
class Faults:
    kinds: list[str] = field(default_factory=list)
    lists: dict[int, Fault] = field(default_factory=dict)
    """By the page's place, from 0."""
    posts: dict[int, Fault] = field(default_factory=dict)
    closed: set[int] = field(default_factory=set)
    changes: dict[int, list[int]] = field(default_factory=dict)
    """How many posts arrive (above 0) or are deleted, before the list request with that number."""
    change_at_pauses: list[int] = field(default_factory=list)
    """The same after a failed list page and between two commands, three times at most."""
    total_error: int = 0
    cap: int = 0
    total_is_capped: bool = False
    empty_cursor_pages: set[int] = field(default_factory=set)


def _fault(answer, times, language, chance, forms=("bare", "framed", "framed", "redirect")):
    wordings = getattr(language, answer) if answer in ("busy", "login", "gone", "odd") else "/"
    return Fault(answer, times, chance.choice(forms), chance.choice(wordings.split("|")))


def _applies(kind, design, count):
    if kind == "cap":
        # With neither a period to shorten nor a total, a capped search is just a shorter one.
        can_show = design.takes_period or design.has_total
        return design.kind != "board" and can_show and count > 2 * design.page_size
    return {
        "ties": design.paging != "cursor",
        "post faults": not design.has_text_in_json,
        "closed posts": not design.has_text_in_json,
        "wrong total": design.has_total,
        "empty cursor pages": design.paging in ("cursor", "link"),
    }.get(kind, True)


def _list_fault(design, chance):
    answer = chance.choice((*_NETWORK, *_LOOK_LIKE_THE_END, *("busy", "login", "odd") * 2))
    times = chance.choice((1, 1, 1, 2, 5, ALWAYS))
    return _fault(answer, times, design.language, chance)


def draw_faults(design, listed, chance):
    """One to three kinds of fault, for a site whose list shows the posts `listed`."""
    possible = [kind for kind in KINDS if _applies(kind, design, len(listed))]
    faults = Faults(sorted(set(chance.sample(possible, chance.choice((1, 1, 2, 3))))))
    kinds, language = faults.kinds, design.language
    pages = max(-(-len(listed) // design.page_size), 1)

    def some_posts():
        return chance.sample(listed, min(chance.choice((1, 1, 2, 4, 9)), len(listed)))

    for kind, sign, most in (("arrivals", 1, design.page_size + 2), ("deletions", -1, 3)):
        for _ in range(chance.randint(1, 3) * (kind in kinds)):
            size = sign * chance.choice((1, 1, chance.randint(1, most)))
            faults.changes.setdefault(chance.randint(2, 2 * pages), []).append(size)
        faults.change_at_pauses += [sign * chance.randint(1, most)] * (kind in kinds)
    if "wrong total" in kinds:
        faults.total_error = chance.choice((-design.page_size - 1, -2, 1, 3, 40))
    if "cap" in kinds:
        faults.cap = design.page_size * chance.randint(2, pages - 1)
        if not design.takes_period:  # The total is then all that shows the cap.
            faults.total_error = abs(faults.total_error)
        faults.total_is_capped = design.takes_period and chance.random() < 0.3
    if "empty cursor pages" in kinds:
        faults.empty_cursor_pages = set(chance.sample(range(pages), min(pages, 2)))
    shows_more = design.pager == "numbers" or (design.has_total and faults.total_error >= 0)
    for _ in range(chance.randint(1, 2) * ("list faults" in kinds)):
        place, fault = chance.randrange(pages), _list_fault(design, chance)
        looks_like_the_end = fault.answer in _LOOK_LIKE_THE_END and not (place and shows_more)
        is_page_0_a_guess = design.paging == "page" and not (
            design.first_page or design.is_described
        )
        if looks_like_the_end or (design.kind != "board" and is_page_0_a_guess and not place):
            fault.times = 1  # Otherwise no client could tell it from a shorter list.
        faults.lists[place] = fault
    if "post faults" in kinds:
        answer = chance.choice((*_NETWORK, *("busy", "odd") * 3))
        fault = _fault(answer, chance.choice((1, 1, 2, 5, ALWAYS)), language, chance)
        faults.posts |= {post.id: fault for post in some_posts()}
    if "closed posts" in kinds:
        answer = chance.choice(("login", "login", "gone", "odd"))
        # Under a post's own title and date, a notice without the usual words is a short post.
        forms = ("bare", "framed", "alert", "redirect", *["titled"] * (answer == "login"))
        fault = _fault(answer, ALWAYS, language, chance, forms)
        faults.closed = {post.id for post in some_posts()}
        faults.posts |= dict.fromkeys(faults.closed, fault)
    return faults
