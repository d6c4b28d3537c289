"""Options that Scrapy takes as settings. The user's own `-s` always wins."""

from collections.abc import Mapping

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from wcproject.errors import InputError
from wcproject.options import Options


def tune(settings: BaseSettings, options: Mapping[str, Options]) -> None:
    levels = {each.tls for each in options.values()}
    if len(levels) > 1:
        raise InputError(
            "these channels differ in tls, which holds for a whole run;"
            " run them one by one with the same -a job="
        )
    if levels != {"strict"}:
        settings.set("DOWNLOAD_TLS_MIN_VERSION", "TLSv1.0", "spider")
        settings["DOWNLOAD_HANDLERS"].set(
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
