"""Reads the key `proof` of `workflow.yaml`."""

from dataclasses import replace

from surefoot.workflow.looks import SCREEN, Look, Options, Shows
from surefoot.workflow.nodes import Node
from surefoot.workflow.yaml.read_steps import check_names, is_set, read_value, route


def read(node: Node | None, known: set[str], *, pixels: bool) -> tuple[Look, ...]:
    """`known` are the names that have a value at the first commit."""
    return tuple(_look(item, known, pixels) for item in node.items()) if node else ()


def _look(node: Node, known: set[str], pixels: bool) -> Look:
    keys = node.pairs(("screen", "shows") if pixels else ("request", "marked", "by_script", "shows"))
    if not (is_set(keys, "screen") or "request" in keys) or "shows" not in keys or not keys["shows"].items():
        what = "`screen: true`" if pixels else "a `request` that reads the record"
        raise node.error(f"give {what}, and under `shows` what that must show.")
    marked = keys["marked"].texts() if "marked" in keys else {}
    look = Look(
        SCREEN if pixels else route(keys["request"]),
        marked,
        tuple(map(_shows, keys["shows"].items())),
        is_set(keys, "by_script"),
    )
    for text in look.templates():
        check_names(node, text, known)
    return look


def _shows(node: Node) -> Shows:
    keys = node.pairs(("adds", "sets", "at", "beside", "newest", "instead_of", "if_kept", "options"))
    verbs = keys.keys() & {"adds", "sets"}
    if len(verbs) != 1 or "at" not in keys:
        raise node.error("give either `adds` or `sets`, and its place as `at`.")
    if "newest" in keys and not keys["newest"].text().isdecimal():
        raise keys["newest"].error("`newest` is how many entries the list shows, such as 10.")

    def texts(name: str) -> tuple[str, ...]:
        return tuple(item.filled() for item in keys[name].items()) if name in keys else ()

    newest = int(keys["newest"].text()) if "newest" in keys else 0
    place, value = keys["at"].filled(), read_value(keys[verbs.pop()])
    shows = Shows(place, value, "adds" in keys, texts("beside"), newest, texts("instead_of"), is_set(keys, "if_kept"))
    return replace(shows, options=_options(keys["options"])) if "options" in keys else shows


def _options(node: Node) -> Options:
    keys = node.pairs(("request", "label", "code"))
    if len(keys) < 3:
        raise node.error("give the `request` that lists the options, and the places of their `label` and `code`.")
    return Options(route(keys["request"]), keys["label"].filled(), keys["code"].filled())
