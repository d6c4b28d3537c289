"""The Scrapy settings that only a job spider has. The user's own `-s` always wins."""

from collections.abc import Mapping

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from wcproject import settings as project
from wcproject.errors import InputError
from wcproject.options import Options

_SWITCHED_OFF = {
    "DOWNLOADER_MIDDLEWARES": (
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware",
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware",
        "scrapy.downloadermiddlewares.redirect.RedirectMiddleware",
        # It decodes each page a second time. The fetcher follows refreshes.
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware",
    ),
    "SPIDER_MIDDLEWARES": (
        # An error page must reach the spider, to be counted. The others act on requests only.
        "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware",
        "scrapy.spidermiddlewares.start.StartSpiderMiddleware",
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware",
        "scrapy.spidermiddlewares.depth.DepthMiddleware",
        "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware",
    ),
    "ITEM_PIPELINES": (),
    "EXTENSIONS": (
        "scrapy.extensions.feedexport.FeedExporter",
        "scrapy.extensions.spiderstate.SpiderState",
    ),
    "DOWNLOAD_HANDLERS": ("data", "file", "ftp", "s3"),
}
_SLOW_TO_IMPORT = {
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
}


def use_job_components(settings: BaseSettings) -> None:
    """Put a job's components in the `_BASE` settings, so that a user's own are added to them."""
    for name, unused in _SWITCHED_OFF.items():
        base = settings.getdict(f"{name}_BASE") | dict.fromkeys(unused)
        settings.set(f"{name}_BASE", base | vars(project).get(name, {}), "spider")
    for scheme in ("http", "https"):
        handler = "wcproject.crawling.downloading.DownloadHandler"
        settings["DOWNLOAD_HANDLERS_BASE"].set(scheme, handler, "spider")
    settings.set("LOG_FORMATTER", "wcproject.crawling.chain.JobLogFormatter", "command")
    settings.set("CONCURRENT_ITEMS", 1, "command")  # A response gives one result.


def drop_unused_extensions(settings: BaseSettings) -> None:
    """Scrapy would import each of these, with its libraries, only to find it switched off."""
    for switch, extension in _SLOW_TO_IMPORT.items():
        if not settings.getbool(switch):
            settings["EXTENSIONS_BASE"].set(extension, None, "spider")


def apply_options(settings: BaseSettings, options: Mapping[str, Options]) -> None:
    """Turn the channels' `nouns`, `tls` and `download_delay` into settings."""
    if all(each.nouns == "off" for each in options.values()):  # It is slow to import.
        settings["ITEM_PIPELINES"].set("pipelines.nouns.NounsPipeline", None, "spider")
    levels = {each.tls for each in options.values()}
    if len(levels) > 1:
        raise InputError(
            "these channels differ in tls, which holds for a whole run;"
            " run them one by one with the same -a job="
        )
    if levels != {"strict"}:
        settings.set("DOWNLOAD_TLS_MIN_VERSION", "TLSv1.0", "spider")
        settings["DOWNLOAD_HANDLERS_BASE"].set(
            "https", "wcproject.crawling.oldtls.OldTlsHandler", "spider"
        )
    if levels == {"unverified"}:
        settings.set("DOWNLOAD_VERIFY_CERTIFICATES", False, "spider")
    usual = settings.getfloat("DOWNLOAD_DELAY")
    typed = settings.getpriority("DOWNLOAD_DELAY") == SETTINGS_PRIORITIES["cmdline"]
    delays = {
        channel: usual if typed or each.download_delay is None else each.download_delay
        for channel, each in options.items()
    }
    settings.set("WC_CHANNEL_DELAYS", delays, "spider")
    settings.set("DOWNLOAD_DELAY", min(delays.values()), "spider")
    settings.set("AUTOTHROTTLE_START_DELAY", min(delays.values()), "spider")
