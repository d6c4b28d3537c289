"""The form for a new job. Everything that can be wrong with it is found before a process starts."""

import datetime as dt
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import APIRouter, Response

from spiders.channel import ChannelArguments
from wcproject.channels.catalogue import load_channel
from wcproject.channels.overview import overview
from wcproject.channels.requests import read_secrets
from wcproject.channels.search_spec import SearchSpec
from wcproject.classification.model import Model
from wcproject.errors import InputError
from wcproject.files.atomic import replacing, write_file
from wcproject.files.names import safe_name
from wcproject.jobs.launch import CrawlSpec, job_key
from wcproject.pages.addresslist import AddressList
from wcproject.pages.urls import typed_url
from wcproject.reasons import message
from wcproject.web.context import RequestContext, Visiting, go
from wcproject.web.fields import period, required, whole_number
from wcproject.web.views.jobs import chosen_hours
from wcproject.web.views.topics import model_path, models

router = APIRouter()

_LONGEST_NAME = 200
_Arguments = dict[str, Any]


@router.api_route("/jobs/new", methods=["GET", "POST"])
def new_job(visit: Visiting) -> Response:
    if visit.is_post and (made := _create(visit)):
        return made
    usable = [(e.file, e.channel) for e in overview(visit.desk.workspace) if e.channel]
    # The user's own first, then those that are likely to work without more ado.
    usable.sort(key=lambda e: (not e[0].path, bool(e[1].variables), bool(e[1].alternatives)))
    return visit.page(
        "newjob.html",
        channels=[channel for _, channel in usable],
        models=[each for each in models(visit.desk) if each.model],
        wrappers=visit.desk.wrappers.names(),
    )


def _create(visit: RequestContext) -> Response | None:
    name = " ".join(visit.value("name").split())
    with visit.checking("name"):
        if len(required(name)) > _LONGEST_NAME:
            raise InputError("This name is too long.")
        if visit.store.jobs.find(name):
            raise InputError("There is already a job of this name.")
    since, until = period(visit)
    limit = whole_number(visit, "limit")
    with visit.checking("hours"):
        hours = chosen_hours(visit)
    spider = visit.value("kind") if visit.value("kind") in _KINDS else "channel"
    if spider != "channel" and since and since > dt.date.today():  # A channel has its own zone.
        visit.errors["since"] = message("since ({since}) is in the future", since=since)
    arguments = _KINDS[spider](visit, since, until)
    if visit.errors:
        return None
    common = {"since": since and str(since), "until": until and str(until), "limit": limit}
    arguments |= {key: value for key, value in common.items() if value}
    if spider == "urls":
        arguments["file"] = str(_keep_addresses(visit, visit.desk.upload_folder(name)))
    settings = {"ROBOTSTXT_OBEY": "0"} if visit.value("permitted") else {}
    with visit.checking():
        job = visit.desk.begin(name, CrawlSpec(spider, arguments), settings)
        visit.desk.timetable.set(job_key(job), hours)
        return go(f"/jobs/{job.id}")
    return None


def _search(visit: RequestContext, since: dt.date | None, until: dt.date | None) -> _Arguments:
    codes = visit.values("channels")
    if not codes:
        visit.errors["channels"] = "Choose at least one channel."
    typed = {"channels": codes or ["none"], "keywords": visit.value("keywords")}
    keywords = ChannelArguments.parse(typed).keywords
    if not codes and not keywords:
        with visit.checking("keywords"):
            required("")
    for code in codes:
        with visit.checking("channels"):
            channel = load_channel(code, visit.desk.workspace)
            if not visit.desk.crawls.scrapyd:  # Scrapyd has an environment of its own.
                read_secrets(channel)
            lacks_keywords = "keyword" in channel.placeholders and not keywords
            with visit.checking("keywords" if lacks_keywords else "since"):
                SearchSpec(keywords, since, until).window(channel)
    return {"channels": codes} | ({"keywords": list(keywords)} if keywords else {})


def _address(visit: RequestContext, name: str) -> str:
    with visit.checking(name):
        return typed_url(required(visit.value(name)))
    return ""


def _site(visit: RequestContext, *_: object) -> _Arguments:
    return {"url": _address(visit, "url")}


def _keep_addresses(visit: RequestContext, folder: Path) -> Path:
    if upload := visit.upload("file"):
        path = folder / safe_name(upload.filename or "")
        upload.file.seek(0)
        with replacing(path) as scratch, scratch.open("wb") as file:
            shutil.copyfileobj(upload.file, file)
    else:
        path = folder / "addresses.txt"
        write_file(path, visit.value("addresses"))
    return path


def _addresses(visit: RequestContext, *_: object) -> _Arguments:
    with (
        visit.checking("file" if visit.upload("file") else "addresses"),
        TemporaryDirectory() as at,
    ):
        if visit.upload("file") and visit.value("addresses"):
            raise InputError("Give a file or paste addresses, not both.")
        if not visit.upload("file"):
            required(visit.value("addresses"))
        path = _keep_addresses(visit, Path(at))
        try:
            AddressList(path)
        except InputError as error:
            raise InputError(error.reason.replace(str(path), path.name)) from None
    return {}


def _topic(visit: RequestContext, *_: object) -> _Arguments:
    name, _slash, topic = visit.value("topic").partition("/")
    arguments: _Arguments = {"topic": topic, "budget": whole_number(visit, "budget")}
    with visit.checking("topic"):
        path = model_path(visit.desk, required(name))
        Model.load(path).label_of(topic)
        arguments["model"] = str(path)
    with visit.checking("starts"):
        arguments["url"] = [typed_url(url) for url in required(visit.value("starts")).split()]
    return {key: value for key, value in arguments.items() if value}


def _records(visit: RequestContext, *_: object) -> _Arguments:
    with visit.checking("wrapper"):
        path = visit.desk.wrappers.path(required(visit.value("wrapper")))
        visit.desk.wrappers.load(path.stem)
        return {"wrapper": str(path), "url": _address(visit, "page")}
    return {}


_KINDS: dict[str, Callable[[RequestContext, dt.date | None, dt.date | None], _Arguments]] = {
    "channel": _search,
    "site": _site,
    "urls": _addresses,
    "focused": _topic,
    "records": _records,
}
