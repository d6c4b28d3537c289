"""Describe a trained classifier: its accuracy, and each class's words and hosts."""

from collections.abc import Iterator

from wcproject.classification.model import Model
from wcproject.console import counted

_SHOWN_HOSTS = 6
_FEW_EXAMPLES = 10


def describe(model: Model) -> Iterator[str]:
    total = sum(each.examples for each in model.classes)
    if model.accuracy is None:
        yield "Cross-validated accuracy: unknown, since a class has only one distinct example"
    else:
        baseline = max(each.examples for each in model.classes) / total
        yield (
            f"Cross-validated accuracy: {model.accuracy:.1%} on {total:,} examples"
            f" (always guessing the largest class: {baseline:.1%})"
        )
    for label, each in enumerate(model.classes):
        right = "" if each.right is None else f", {each.right / each.examples:.0%} recognised"
        hosts = model.hosts.distinctive(label)
        more = f" and {len(hosts) - _SHOWN_HOSTS:,} more" * (len(hosts) > _SHOWN_HOSTS)
        yield ""
        yield f"{each.name}: {counted(each.examples, 'example')}{right}"
        yield f"  words: {', '.join(each.words) or 'none stands out'}"
        yield f"  hosts: {', '.join(hosts[:_SHOWN_HOSTS]) or 'none of its own'}{more}"
        if each.examples < _FEW_EXAMPLES:
            yield f"  {_FEW_EXAMPLES} or more examples would make this class more reliable"
