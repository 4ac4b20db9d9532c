"""The page of something that is under way, and its buttons."""

import copy
import heapq

from starlette.responses import Response

from surefoot.errors import SurefootError
from surefoot.service import edit
from surefoot.studio.activity import Activity
from surefoot.studio.visit import NotFound, Visit, link

_NEEDY_SHOWN = 10


def _activity(visit: Visit) -> Activity:
    if activity := visit.studio.activity(visit.part("activity")):
        visit.request.path_params["workflow"] = activity.workflow
        return activity
    raise NotFound("That is over. The workflow's own pages have what came of it.")


def page(visit: Visit) -> Response:
    activity = copy.copy(_activity(visit))  # it must not end halfway down the page
    if activity.is_over and activity.next and not visit.problem:
        return visit.go(activity.next)
    if activity.kind != "run":
        return visit.page("activity", activity=activity)
    needy = heapq.nsmallest(_NEEDY_SHOWN, list(activity.rows.needy.values()), key=lambda result: result.row)
    return visit.page("run_progress", activity=activity, needy=needy, latest=list(activity.rows.latest)[::-1])


def control(visit: Visit) -> Response:
    activity = _activity(visit)
    match visit.text("do"):
        case "pause" | "resume" as pressed:
            activity.is_paused = pressed == "pause"
        case "stop" | "cancel" as pressed:
            activity.is_cancelled = activity.is_cancelled or pressed == "cancel"
            activity.stop.set()
        case "save" if activity.edit:
            if busy := visit.studio.busy_with(activity.workflow):
                raise SurefootError(f"This workflow is busy: {busy.title}. Wait for that, or stop it.")
            edit.save(activity.edit, activity.rehearsal)
            after = "/needs" if activity.kind == "teach" else ""
            activity.edit, activity.next = None, visit.saying(link(activity.workflow, after), "The change is saved.")
        case "discard" if activity.edit:
            activity.edit, activity.next = None, visit.saying(link(activity.workflow), "Nothing was changed.")
    return visit.go(activity.url)
