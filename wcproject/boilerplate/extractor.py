"""Extract a page's body text and metadata, by its site's template where one fits."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from wcproject.boilerplate.blocks import split_blocks, tag_path
from wcproject.boilerplate.comment_signs import may_be_comments, may_lose_text
from wcproject.boilerplate.corrections import Correction, apply_corrections
from wcproject.boilerplate.decisions import BlockDecision, Selection, Why
from wcproject.boilerplate.later_pages import LATER, joined
from wcproject.boilerplate.omissions import restore_omissions
from wcproject.boilerplate.pins import Pins
from wcproject.boilerplate.recurring import drop_recurring, rank_of
from wcproject.boilerplate.regions import SUBSTANTIAL, Fit, fit_of, layout_if_empty
from wcproject.boilerplate.short_posts import is_only_block, shows_pictures
from wcproject.boilerplate.template import Layout, Template
from wcproject.boilerplate.threads import (
    discussion_beside,
    drop_comments,
    learnt_headline,
    outweighing_texts,
)
from wcproject.boilerplate.to_text import render
from wcproject.boilerplate.trimming import drop_headline_and_date, trim
from wcproject.comments.entries import Section
from wcproject.comments.reading import REQUESTED, Discussion, dated_comments
from wcproject.options import Options
from wcproject.pages.dates import parse_published
from wcproject.pages.metadata import read_metadata
from wcproject.pages.metadata.merge import UNLISTED, Metadata, MetadataReader
from wcproject.pages.page import Page
from wcproject.pagetypes.json_body import JsonBody, json_body
from wcproject.pagetypes.own_text import ARTICLE, size_of
from wcproject.store.values import Comment

if TYPE_CHECKING:
    from wcproject.boilerplate.model import Model

_NO_TEMPLATE = Template()
_NO_LAYOUT = Layout(())


@dataclass(frozen=True, slots=True)
class Article:
    text: str = ""
    title: str = ""
    author: str = ""
    outlet: str = ""
    published: str = ""
    fitted: bool = False
    """Whether a layout of the template gave the text, rather than the single-page model."""
    fault: str = ""
    """In a batch: why the page could not be read at all."""
    only_pictures: bool = False
    """Whether it is a post with pictures or a video in place of text."""
    comments: list[Comment] = field(default_factory=list, hash=False)
    views: int | None = None
    likes: int | None = None
    category: str = ""
    comment_counts: tuple[int, int | None] = (0, None)
    """How many were seen, secret and deleted ones included, and how many the page states."""
    has_more_comments: bool = False
    """Whether the page counts or offers comments that it does not hold itself."""


class Extractor:
    def __init__(
        self,
        options: Options | None = None,
        *,
        model: "Model | None" = None,
        replies: bool = False,
        corrections: Sequence[Correction] = (),
    ) -> None:
        """With `replies`, comments that look like body stay in the text as well."""
        self._replies = replies
        self._corrections = corrections
        options = options or Options()
        self._zone = options.zone
        self._reads_comments = options.read_comments
        self._pins = Pins.of(options)
        self._model = model
        self._last: tuple[Page, Template | None, Fit | None] | None = None

    def fit(self, page: Page, template: Template | None) -> Fit | None:
        """The page's layout in `template`, if any. An `extract` that follows reuses the work."""
        self._last = page, template, self._fit(page, template)
        return self._last[2]

    def fits(self, page: Page, template: Template | None) -> bool:
        return self.fit(page, template) is not None

    def extract(
        self, page: Page, template: Template | None = None, listed: Metadata = UNLISTED
    ) -> Article:
        """Return the page's article. `listed` is what the list that led to it says of it."""
        fit, corrections = self._fit(page, template), self._corrections_for(page)
        is_read = self._reads_comments and REQUESTED not in page.further
        selection = self._select(page, template, fit, whole=bool(corrections), comments=is_read)
        layout = fit.layout if fit else None
        if template and not fit and not selection.kept():
            layout = layout_if_empty(page, template)
        profile = (layout or _NO_LAYOUT).profile
        reader = MetadataReader(page, self._zone, selection.container, profile, listed)
        found = reader.read()
        byline = trim(selection, found, is_learnt=bool(fit))
        drop_headline_and_date(selection, found)
        apply_corrections(corrections, page.url, selection)
        text = _text(selection)
        is_whole = fit and size_of(text) >= ARTICLE
        if not is_whole and (in_json := json_body(page)):
            text, found = _from_json(in_json, found, self._zone)
        if later := page.further.get(LATER):
            text = joined([text, *(self.extract(each, template).text for each in later)])
        headline = reader.headline if text in ("", found.title) else None
        if headline and text and not is_only_block(headline.element, selection.container):
            headline = None
        only_pictures = headline is not None and shows_pictures(headline.element, fit)
        text = "" if only_pictures else text
        discussion = selection.discussion if is_read else None
        section = discussion.whole() if discussion else Section()
        return Article(
            text,
            found.title,
            found.author or byline,
            found.outlet,
            found.published,
            fitted=bool(fit),
            comments=dated_comments(section, page, self._zone, found.published),
            comment_counts=(section.seen, section.stated),
            has_more_comments=bool(discussion and discussion.has_more),
            only_pictures=only_pictures,
            views=found.views,
            likes=found.likes,
            category=found.category,
        )

    def discussion(self, page: Page, template: Template | None = None) -> Discussion | None:
        """Return the page's own comments, with what it takes to read their further pages."""
        return self._select(page, template, self._fit(page, template), comments=True).discussion

    def body(self, page: Page, template: Template | None = None) -> str:
        """The text alone. With no metadata to go by, a headline or dateline may remain in it."""
        selection = self._select(page, template, self._fit(page, template))
        trim(selection)
        return _text(selection)

    def explain(self, page: Page, template: Template | None = None) -> list[BlockDecision]:
        """Return every block of the page, with what `extract` does with it."""
        fit = self._fit(page, template)
        layout = fit.layout if fit else _NO_LAYOUT
        selection = self._select(page, template, fit, whole=True)
        found = read_metadata(page, self._zone, selection.container, layout.profile)
        trim(selection, found, is_learnt=bool(fit))
        drop_headline_and_date(selection, found)
        apply_corrections(self._corrections_for(page), page.url, selection)
        ranks = [rank_of(block.text, layout, self._pins) for block in selection.blocks]
        decided = zip(selection.blocks, selection.paths, ranks, selection.whys, strict=True)
        return [
            BlockDecision(block.element.node, path, block.text, rank, why.kept, why.reason)
            for block, path, rank, why in decided
        ]

    def _corrections_for(self, page: Page) -> list[Correction]:
        return [each for each in self._corrections if each.is_for(page.url)]

    def _fit(self, page: Page, template: Template | None) -> Fit | None:
        last, self._last = self._last, None
        if last and last[0] is page and last[1] is template:
            return last[2]
        return fit_of(page, template)

    def _select(
        self,
        page: Page,
        template: Template | None,
        fit: Fit | None,
        *,
        whole: bool = False,
        comments: bool = False,
    ) -> Selection:
        """Decide on each block. Unless `comments` are wanted, only the text may need a search."""
        pins, template = self._pins, template or _NO_TEMPLATE
        overruled = bool(pins.paths or pins.added or pins.removed or template.corrections)
        if fit:
            selection = _with_rest_of_page(page, fit) if whole or overruled else fit.select()
            if comments or whole or overruled or may_lose_text(page, fit, selection):
                shapes, headline = fit.layout.comments, learnt_headline(page, fit)
                selection.discussion = discussion_beside(page, selection, shapes, headline)
        else:
            selection = self._select_alone(page, template, whole or overruled, comments)
            if whole or overruled:
                selection.paths = [f"html>body{block.element.path}" for block in selection.blocks]
        restore_omissions(selection, page)
        whys = selection.whys
        for at, path in enumerate(selection.paths if overruled else ()):
            if path in pins.removed and path not in pins.paths.listed:
                whys[at] = Why.DROPPED_BY_USER
            elif path in pins.paths or path in pins.added:
                whys[at] = Why.PINNED
            elif pins.paths:
                whys[at] = Why.NOT_PINNED
        drop_recurring(selection, fit.layout if fit else _NO_LAYOUT, pins)
        if not self._replies:
            drop_comments(selection, fitted=bool(fit))
        for at, path in enumerate(selection.paths if template.corrections else ()):
            if (keep := template.correction(path)) is not None:
                whys[at] = Why.KEPT_BY_USER if keep else Why.DROPPED_BY_USER
        return selection

    def _select_alone(
        self, page: Page, template: Template, whole: bool, comments: bool
    ) -> Selection:
        from wcproject.boilerplate.single import select_alone  # Imports numpy.

        selection = select_alone(page, template.recurring, self._model, whole=whole)
        shapes = [shape for layout in template.layouts for shape in layout.comments]
        if comments or whole or shapes or may_be_comments(selection):
            selection.discussion = discussion_beside(page, selection, shapes)
        discussion = selection.discussion
        if said := outweighing_texts(selection):
            selection = select_alone(page, template.recurring | said, self._model, whole=whole)
        size = sum(len(selection.blocks[at].text) for at in selection.kept())
        if size < SUBSTANTIAL and layout_if_empty(page, template):
            selection = Selection(selection.blocks, [Why.OUTSIDE] * len(selection.whys))
        selection.discussion = discussion
        return selection


def _text(selection: Selection) -> str:
    return render(selection.blocks[at] for at in selection.kept())


def _from_json(body: JsonBody, shown: Metadata, zone: dt.tzinfo) -> tuple[str, Metadata]:
    """The text and fields of an article in JSON. Its page's title may be only the site's name."""
    root = Page.from_html(body.markup).tree.body
    text = render(split_blocks(root).blocks) if root else ""
    return text.removeprefix(f"{body.title}\n"), replace(
        shown,
        title=body.title or shown.title,
        author=shown.author or body.author,
        published=shown.published or parse_published(body.published, zone),
    )


def _with_rest_of_page(page: Page, fit: Fit) -> Selection:
    """The fit's blocks with the rest of the page around them, all with their full paths."""
    ids = {part.root.mem_id for part in fit.parts}
    rest = split_blocks(page.tree.body or fit.container, ids)
    spans = {each.node.mem_id: each for each in rest.elements if each.node.mem_id in ids}
    whole = Selection([], [], fit.container)

    def add_outside(start: int, end: int) -> None:
        for block in rest.blocks[start:end]:
            whole.add(block, Why.OUTSIDE, f"html>body{block.element.path}")

    at, whys = 0, iter(fit.select().whys)
    for part in fit.parts:
        if span := spans.get(part.root.mem_id):
            add_outside(at, span.start)
            at = span.end
        above = tag_path(part.root)
        for block in part.blocks:
            whole.add(block, next(whys), above + block.element.path)
    add_outside(at, len(rest.blocks))
    return whole
