"""The options that a channel file and `-a` both accept."""

import difflib
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
)

from wcproject.errors import InputError
from wcproject.pages.dates import USUAL_ZONE
from wcproject.pages.decoding import codec_for
from wcproject.reasons import Reason, message

Model = TypeVar("Model", bound=BaseModel)


def split_words(value: object) -> object:
    if isinstance(value, str):
        parts = (part.strip() for part in re.split(r"[,，\n]", value))
        return tuple(dict.fromkeys(filter(None, parts)))
    return value


def _locate(path: Path, info: ValidationInfo) -> Path:
    """A relative path starts from the validation context's `folder`, or else the current one."""
    folder: Path = (info.context or {}).get("folder", Path())
    if "\0" in str(path):
        raise ValueError("a path cannot hold a NUL character")
    # Unlike Path's, this leaves a name such as "~notes" as it is.
    return (folder / os.path.expanduser(path)).absolute()  # noqa: PTH111


def _check_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(
            message("{name!r} is not a time zone such as Asia/Seoul", name=name)
        ) from None
    return name


def check_charset(label: str) -> str:
    """Return the Python codec that `label` names, or raise ValueError."""
    if codec := codec_for(label):
        return codec
    raise ValueError(message("{label!r} is not a charset such as utf-8 or euc-kr", label=label))


Words = Annotated[tuple[str, ...], BeforeValidator(split_words)]
"""A list, or one string with commas."""
Place = Annotated[Path, AfterValidator(_locate)]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    timezone: Annotated[str, AfterValidator(_check_zone)] = USUAL_ZONE
    """The time zone of the period, and of dates that name none."""
    encoding: Annotated[str, AfterValidator(lambda label: label and check_charset(label))] = ""
    """The charset of the site's pages, such as `euc-kr`. It overrules labels and detection."""

    download_delay: float | None = Field(None, ge=0, le=600)
    """Seconds between requests to one site. `-s DOWNLOAD_DELAY` wins over it."""
    tls: Literal["strict", "old", "unverified"] = "strict"
    """`old` accepts outdated protocols and ciphers; `unverified` accepts any certificate too."""
    reuse: bool = False
    """Whether articles that the workspace already holds are taken from the store. Lists are
    always read afresh."""

    content_tp_list: Words = ()
    """The tag paths that hold the body, in place of the learnt ones."""
    taf_boundary_rank: int | None = Field(None, ge=1)
    """The highest text-frequency rank that still counts as body."""
    taf_rank_dictionary: Place | None = None
    """A file of texts and their ranks, as `learn` writes it."""

    html_save_path: Place | None = None
    """A folder that gets a copy of each document's original page."""
    csv_save_path: Place | None = None
    """A folder that gets the channel's documents as CSV at the end of each run."""
    file_save_path: Place | None = None
    """A folder to save attachments in. Without it, those that are read are kept in the store."""
    read_files: Literal["auto", "on", "off"] = "auto"
    """Whose attached files are read: those of posts with little text, of all, or of none."""

    read_comments: bool = True
    """Whether comments are collected. They are kept out of `text` either way."""

    scripts: bool = True
    """Whether to follow links that work by script."""
    render: Literal["auto", "on", "off"] = "auto"
    """Whether pages are opened in a browser: when they need it, always, or never."""
    browser_login: Place | None = None
    """A Playwright storage-state file with your own login to the site."""
    allow: Words = ()
    """Function names, labels or parts of addresses to follow although they look harmful."""
    deny: Words = ()
    """Function names, labels or parts of addresses never to follow."""

    nouns: Literal["mecab", "kiwi", "off"] = "mecab"
    """The analyser that fills `nouns`."""
    stopwords: Place | tuple[str, ...] | None = None
    """A file or a list of words to leave out of `nouns`."""
    synonyms: Place | tuple[str, ...] | None = None
    """A file or a list of words to count as one."""
    terms: Place | tuple[str, ...] | None = None
    """A file or a list of terms to keep whole."""

    model: Place | None = None
    """A model from `topic train`, which fills `topic`."""
    topic: str = ""
    """Keep only documents of this class of `model`."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def overridden_by(self, other: "Options") -> Self:
        """These options, with those that were given in `other` in their place."""
        names = other.model_fields_set & set(Options.model_fields)
        return self.model_copy(update={name: getattr(other, name) for name in names})

    def chosen(self) -> dict[str, Any]:
        """The options that were given, as JSON values."""
        return self.model_dump(mode="json", include=set(Options.model_fields), exclude_unset=True)


def validated(schema: type[Model], values: object, noun: str, folder: Path = Path()) -> Model:
    """Parse `values`, or name their first fault. `noun` is what a field is called, as "key"."""
    try:
        return schema.model_validate(values, context={"folder": folder})
    except ValidationError as error:
        raise InputError(_explain(error, schema, noun)) from None


def _explain(error: ValidationError, schema: type[BaseModel], noun: str) -> Reason:
    faults = error.errors()
    # A misspelt name also shows up as a missing one, and is the better thing to report.
    fault = next((each for each in faults if each["type"] == "extra_forbidden"), faults[0])
    # Pydantic's name for one of several allowed types stands in `loc` too.
    name = ".".join(step for step in map(str, fault["loc"]) if "[" not in step)
    if fault["type"] == "extra_forbidden":
        nearest = difflib.get_close_matches(name, list(schema.model_fields), n=1, cutoff=0)
        return message(
            "unknown {noun} {name!r}; the nearest known one is {nearest!r}",
            noun=noun,
            name=name,
            nearest=nearest[0],
        )
    if fault["type"] == "missing":
        return message("the {noun} {name!r} is missing", noun=noun, name=name)
    if fault["type"] == "value_error":
        cause = Reason.of(fault["ctx"]["error"])
    else:
        rule = fault["msg"].replace("Input should", "should")
        bound = found[0] if (found := re.search(r"(?<= )(-?[\d.]+|'.*')$", rule)) else ""
        cause = Reason(
            "wrong_value",
            rule=rule.removesuffix(bound),
            kind=re.sub("_(parsing|type|from_float)$", "", fault["type"]),
            bound=bound.replace(" or ", ", "),
            given=repr(fault["input"]),
        )
    return Reason("about", subject=name, cause=cause) if name else cause
