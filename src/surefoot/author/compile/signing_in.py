"""Which acts of a demonstration were signing in."""

import re
from collections.abc import Sequence

from surefoot.author.compile import binding
from surefoot.author.compile.binding import Known
from surefoot.author.compile.calls import Call
from surefoot.author.record.recording import Act, Sent
from surefoot.match.heal import is_sign_in
from surefoot.text import template
from surefoot.text.normal import normal

ONE_TIME_KEY = "one_time_key"


def split(acts: list[Act], inputs: Sequence[Known]) -> tuple[list[Act], list[Act]]:
    """The acts up to the one that submits a secret, and the rest. Whatever involves a record is never the former."""
    end = 0
    secret_waiting = False
    for index, act in enumerate(acts):
        in_row = act.element and any(group.kind == "row" for group in act.screen.around(act.element))
        if in_row or binding.whole(act.entered, inputs):
            break
        if end == index > 0 and act.verb == "fill" and _is_asked_for_a_code(act):
            act.secret, act.one_time = ONE_TIME_KEY, True
        secret_waiting = secret_waiting or bool(act.secret)
        # A name alone may propose a sign-in with no secret, but not for the last act that sends anything.
        named = act.element and is_sign_in(act.element.name) and any(later.sent for later in acts[index + 1 :])
        end = index + 1 if act.logs_in else end
        if act.verb in ("click", "press") and (secret_waiting or named):
            end = index + 1
            # "Show password" is a click too, but it sends nothing and leaves the box there.
            still_there = any(
                box.format == "password" for later in acts[end : end + 1] for box in later.screen.elements
            )
            secret_waiting = secret_waiting and still_there and not act.sent
    return _last_attempt(acts[:end]), acts[end:]


def _is_asked_for_a_code(act: Act) -> bool:
    """Six to eight digits, straight after the password, on a page that has no other box and no list."""
    boxes = [element for element in act.screen.elements if element.role in ("textbox", "select")]
    has_list = any(group.kind == "row" for group in act.screen.groups)
    return bool(re.fullmatch(r"\d{6,8}", act.entered)) and len(boxes) == 1 and not has_list and not act.secret


def user_shown(setup: Sequence[Act], first: Act) -> str:
    """The text with which the task's first screen names the user, if it does and no screen before signing in did."""
    users = [normal(act.entered) for act in setup if act.verb == "fill" and not act.secret and len(act.entered) > 2]
    before = {element.name for act in setup for element in act.screen.elements}
    listed = {group.ref for group in first.screen.groups if group.kind == "row"}
    texts = [
        element.name
        for element in first.screen.elements
        if element.name not in before and not element.notice and not listed & {*element.groups}
        if any(re.search(rf"(?<![\w@.]){re.escape(user)}(?![\w@])", normal(element.name)) for user in users)
    ]
    # Anything more than the name may be a greeting that is shown only once.
    return next((template.escape(text) for text in texts if normal(text) in users), "")


def side_effects(acts: Sequence[Act]) -> list[Sent]:
    """The requests around signing in, less the one that each act sent first once a secret had been typed."""
    typed = next((index for index, act in enumerate(acts) if act.secret), len(acts))
    return [sent for index, act in enumerate(acts) for sent in act.sent[index > typed or act is acts[-1] :]]


def leading_to(setup: Sequence[Act], held: Sequence[Call]) -> list[Call]:
    """The empty calls that the page sent before it asked for a password. With no session, they cannot have written."""
    asks = any(box.format == "password" for act in setup[:1] for box in act.screen.elements)
    return [call for call in held if asks and call.sent.at < setup[0].at and not call.request.fields]


def _last_attempt(acts: list[Act]) -> list[Act]:
    """After a mistyped password the same boxes and button come again. The last value of each is the one that worked."""
    latest = {(act.verb, act.element.name if act.element else act.value): act for act in acts}
    retried = any(act.secret and act not in latest.values() for act in acts)
    return list(latest.values()) if retried else acts
