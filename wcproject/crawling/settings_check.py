"""Check the settings that a user typed, so that a wrong one gets a clear error."""

import logging
import math
from contextlib import suppress
from pathlib import Path

from scrapy.settings import SETTINGS_PRIORITIES, Settings, default_settings

from wcproject import settings as our_settings
from wcproject.errors import InputError
from wcproject.files.atomic import check_writable

_BROWSER_NUMBERS = ("WC_SCRIPT_TIMEOUT", "WC_PAGE_TIMEOUT", "WC_BROWSER_PAGES", "WC_MORE_STEPS")


def _check_typed(settings: Settings, name: str) -> None:
    usual = vars(our_settings).get(name, vars(default_settings).get(name))
    usual = 10 if name in _BROWSER_NUMBERS else usual
    with suppress(ValueError):
        if isinstance(usual, bool):
            settings.getbool(name)
            return
        if not isinstance(usual, int | float):
            return
        fractions = isinstance(usual, float) or name.endswith(("_TIMEOUT", "_WAIT"))
        number = (settings.getfloat if fractions else settings.getint)(name)
        if math.isfinite(number) and (number >= 0 or usual < 0 or "PRIORITY" in name):
            return
    wanted = "1 or 0" if isinstance(usual, bool) else f"a number such as {usual}"
    raise InputError(f"-s {name}={settings[name]}: give {wanted}")


def check_settings(settings: Settings) -> None:
    for name in map(str, settings):
        if settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]:
            _check_typed(settings, name)
    level = str(settings["LOG_LEVEL"]).upper()
    if level not in logging.getLevelNamesMapping():
        raise InputError(f"-L {settings['LOG_LEVEL']}: give DEBUG, INFO, WARNING or ERROR")
    settings.set("LOG_LEVEL", level, settings.getpriority("LOG_LEVEL") or 0)
    if settings["LOG_FILE"]:
        check_writable(log := Path(settings["LOG_FILE"]))
        log.parent.mkdir(parents=True, exist_ok=True)
