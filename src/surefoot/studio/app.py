"""Every address of the studio."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from surefoot.studio.guard import Guard
from surefoot.studio.state import Studio
from surefoot.studio.views import activities, home, needs, new, review, rows, running, sign_in, unattended
from surefoot.studio.visit import NotFound, View, Visit, endpoint


def _nowhere(_: Visit) -> Response:
    raise NotFound("The studio has no such page.")


PAGES: dict[str, View] = {
    "/": home.page,
    "/new": new.drop,
    "/new/{upload}": new.plan,
    "/activity/{activity}": activities.page,
    "/w/{workflow}": review.page,
    "/w/{workflow}/unfinished": new.unfinished,
    "/w/{workflow}/picture/{step:int}": review.picture,
    "/w/{workflow}/run": running.drop,
    "/w/{workflow}/run/{upload}/columns": running.columns,
    "/w/{workflow}/run/{upload}": running.check,
    "/w/{workflow}/results/{run}": rows.results,
    "/w/{workflow}/screenshot/{run}/{file}": rows.screenshot,
    "/w/{workflow}/file/{run}/{file}": rows.fetched,
    "/w/{workflow}/rows": rows.page,
    "/w/{workflow}/rows.xlsx": rows.download,
    "/w/{workflow}/needs": needs.page,
    "/w/{workflow}/unattended": unattended.page,
    "/w/{workflow}/sign-in": sign_in.page,
}

FORMS: dict[str, tuple[View, View | None]] = {
    "/practice": (new.practise, home.page),
    "/new": (new.take_sheet, new.drop),
    "/new/{upload}": (new.record, new.plan),
    "/activity/{activity}": (activities.control, activities.page),
    "/w/{workflow}": (review.change, review.page),
    "/w/{workflow}/rehearse": (review.rehearse, review.page),
    "/w/{workflow}/unfinished": (new.compile_again, new.unfinished),
    "/w/{workflow}/run": (running.take_sheet, running.drop),
    "/w/{workflow}/run/{upload}/columns": (running.match, running.columns),
    "/w/{workflow}/run/{upload}": (running.start, running.check),
    "/w/{workflow}/needs": (needs.act, needs.page),
    "/w/{workflow}/needs/heal": (needs.accept_heal, needs.page),
    "/w/{workflow}/needs/proposal": (needs.decide, needs.page),
    "/w/{workflow}/unattended": (unattended.save, unattended.page),
    "/w/{workflow}/unattended/notify": (unattended.set_notifications, unattended.page),
    "/w/{workflow}/sign-in": (sign_in.change, sign_in.page),
}
"""What takes each form, and the page that shows it again if something is wrong."""


def build_app(studio: Studio, token: str, port: int) -> ASGIApp:
    routes = [
        *(Route(path, endpoint(studio, view)) for path, view in PAGES.items()),
        *(Route(path, endpoint(studio, *views), methods=["POST"]) for path, views in FORMS.items()),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        Route("/{rest:path}", endpoint(studio, _nowhere)),
    ]
    return Guard(Starlette(routes=routes), token, port)
