"""Made-up subjects, pages about them, and a generated web of several loopback hosts."""

import random
from contextlib import ExitStack, contextmanager

from tests.support.server import serving

WORDS = {
    "space": "orbit rocket planet galaxy telescope comet astronaut nebula lunar satellite "
    "gravity eclipse asteroid launch cosmos meteor",
    "cooking": "recipe oven butter garlic simmer flour sauce roast pepper dough onion "
    "skillet broth pastry vinegar noodle",
    "football": "goal striker referee league penalty keeper stadium midfield tackle coach "
    "transfer corner offside trophy derby winger",
}
GENERAL = (
    "people report week work place group story morning question reason city friend house "
    "minute change plan idea family street paper night problem water moment"
)
LOOPBACK = ("-s", "WC_ALLOW_NETWORKS=127.0.0.0/8")


def prose(subject, seed, length=90, purity=0.4):
    """`purity` is the share of the subject's own words. A tenth are other subjects'."""
    rng = random.Random(f"{subject}{seed}")
    pools = (WORDS[subject].split(), " ".join(WORDS.values()).split(), GENERAL.split())
    chosen = rng.choices(pools, (purity, 0.1 * (purity < 1), max(0.9 - purity, 0)), k=length)
    return " ".join(map(rng.choice, chosen)).capitalize() + "." * bool(length)


def html(title="", text="", links=(), pictures=0):
    """A link is an address, or an address and a label."""
    pairs = [(link, "") if isinstance(link, str) else link for link in links]
    items = "".join(
        f'<li><a href="{url}">{label or "<img src=t.jpg>"}</a></li>' for url, label in pairs
    )
    images = "".join(f'<img src="/{number}.jpg" width="640">' for number in range(pictures))
    return (
        f"<!doctype html><html><head><meta charset=utf-8><title>{title}</title></head><body>"
        f"<article><h1>{title}</h1>{images}<p>{text}</p></article><ul>{items}</ul></body></html>"
    )


def article(subject, seed, links=()):
    return html(prose(subject, f"title{seed}", 4)[:-1], prose(subject, seed), links)


class Web:
    """Each subject has four hosts; examples know the first three. All link to one portal.

    A page's links keep to its subject four times in five, and mostly to pages of its own kind.
    """

    def __init__(self, sites, portal):
        self.sites, self.portal = sites, portal

    def url(self, subject, kind, number, hosts=4):
        return f"{self.sites[subject][number % hosts].url}/{kind}/{number}"

    def page(self, subject, kind, number):
        """`kind` is "text", "picture" or "example"."""
        rng = random.Random(f"{subject}{kind}{number}")
        links = [(f"{self.portal.url}/", "Portal")]
        for _ in range(rng.randint(1, 6)):
            other = subject if rng.random() < 0.8 else rng.choice(list(WORDS))
            pictured = rng.random() < (0.8 if kind == "picture" else 0.2)
            hosts = 3 if kind == "example" else 4
            target = "picture" if pictured else "text"
            links.append(self.url(other, target, rng.randrange(10_000), hosts))
        if kind == "picture":
            return html("", prose(subject, number, rng.randint(0, 5), 0.2), links, pictures=12)
        return html("", prose(subject, f"{kind}{number}", rng.randint(30, 150), 0.2), links)

    def answer(self, subject, asked):
        kind, _, number = asked.path[1:].partition("/")
        return self.page(subject, kind, int(number)) if number.isdigit() else None

    def fetched(self):
        sites = [self.portal, *(site for each in self.sites.values() for site in each)]
        paths = ((site, target) for site in sites for target in site.targets())
        return [site.url + target for site, target in paths if target != "/robots.txt"]


@contextmanager
def generated_web():
    with ExitStack() as stack:
        hosts = (f"127.0.0.{number}" for number in range(2, 255))
        web = Web({}, stack.enter_context(serving({"/": html("Portal")}, next(hosts))))
        for subject in WORDS:

            def app(asked, subject=subject):
                return web.answer(subject, asked)

            web.sites[subject] = [stack.enter_context(serving(app, next(hosts))) for _ in range(4)]
        yield web
