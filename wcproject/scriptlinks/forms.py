"""Work out from the markup what a form without visible fields submits."""

from selectolax.lexbor import LexborNode

from wcproject.pages.dom import lineage
from wcproject.pages.page import Page
from wcproject.scriptlinks.attempts import Sent

BUTTONS = ("submit", "image", "button", "reset")


def type_of(control: LexborNode) -> str:
    default = {"button": "submit", "input": "text"}.get(control.tag or "", control.tag or "")
    return (control.attrs.get("type") or default).lower()


def submitted_form(button: LexborNode) -> LexborNode | None:
    """The form that `button` submits, if it is a submit button."""
    if type_of(button) not in ("submit", "image"):
        return None
    return next((step for step in lineage(button) if step.tag == "form"), None)


def asks_nothing(form: LexborNode) -> bool:
    """Whether a form has nothing for a visitor to fill in."""
    return all(type_of(c) in ("hidden", *BUTTONS) for c in form.css("input, select, textarea"))


def submission(form: LexborNode, button: LexborNode, page: Page) -> Sent:
    """What pressing `button` sends when no script has a hand in it."""

    def read(name: str) -> str:
        return button.attrs.get(f"form{name}") or form.attrs.get(name) or ""

    entries: list[tuple[str, str]] = []
    for control in form.css("input, select, textarea, button"):
        name, kind = control.attrs.get("name") or "", type_of(control)
        if kind in BUTTONS and control.mem_id != button.mem_id:
            continue
        if kind == "image":
            entries += [(f"{name}.{axis}".lstrip("."), "0") for axis in "xy"]
        elif name and (value := value_of(control)) is not None:
            entries.append((name, value))
    return Sent(
        read("action") or page.url,
        "POST" if read("method").lower() == "post" else "GET",
        tuple(entries),
        charset=form.attrs.get("accept-charset") or "",
        multipart="multipart" in read("enctype").lower(),
    )


def value_of(control: LexborNode) -> str | None:
    """What an untouched control contributes to its form."""
    attrs = control.attrs
    if "disabled" in attrs:
        return None
    if control.tag == "textarea":
        return control.text()
    if control.tag == "select":
        option = control.css_first("option[selected]") or control.css_first("option")
        if option is None:
            return None
        return option.attrs.sget("value") if "value" in option.attrs else option.text().strip()
    if type_of(control) in ("checkbox", "radio"):
        return (attrs.get("value") or "on") if "checked" in attrs else None
    return attrs.get("value") or ""
