"""The pages, the API and the static files as one ASGI app."""

import asyncio
from pathlib import Path

from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from surefoot.clinic.app.api import Api
from surefoot.clinic.app.front_desk import FrontDesk
from surefoot.clinic.app.pages import Pages
from surefoot.clinic.app.state import ClinicState
from surefoot.clinic.drifts import SLOW_REPLY_SECONDS


class _CacheableFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "max-age=3600"
        return response


def build_app(state: ClinicState) -> ASGIApp:
    static = Mount("/static", _CacheableFiles(directory=Path(__file__).with_name("static")))
    pages = Pages(state)
    front_desk = FrontDesk(state, pages).routes if state.front_desk else []
    site = Starlette(routes=[*pages.routes, *front_desk, *Api(state).routes, static])

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        seconds = SLOW_REPLY_SECONDS if state.drift == "slow" else state.reply_seconds
        if seconds:
            await asyncio.sleep(seconds)
        await site(scope, receive, send)

    return app
