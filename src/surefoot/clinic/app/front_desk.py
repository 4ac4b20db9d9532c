"""The front desk's pages: the register of patients, a referral to change, and a new patient to register."""

import asyncio
from collections.abc import Callable
from datetime import date
from typing import Literal
from urllib.parse import parse_qsl

from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from surefoot.clinic.app.pages import Pages, redirect
from surefoot.clinic.app.state import ClinicState
from surefoot.clinic.faults import HANG_SECONDS


class Referral(BaseModel, str_strip_whitespace=True):
    reason: str = Field(min_length=1)
    priority: Literal["High", "Medium", "Low"]


class NewPatient(Referral):
    name: str = Field(min_length=1)
    born: date


class FrontDesk:
    def __init__(self, state: ClinicState, pages: Pages) -> None:
        self._state, self._pages = state, pages
        self.routes = [
            Route("/patients", self.register),
            Route("/patients/saved", self.saved),
            Route("/patients/new", self.new_patient, methods=["GET", "POST"]),
            Route("/patients/{id:int}/referral", self.referral, methods=["GET", "POST"]),
        ]

    async def register(self, request: Request) -> Response:
        referred = self._state.store.referred()
        return self._pages.redirect_first(request) or self._pages.render("patients.html", patients=referred)

    async def saved(self, request: Request) -> Response:
        return self._pages.redirect_first(request) or self._pages.render("saved.html")

    async def new_patient(self, request: Request) -> Response:
        return await self._form(request, NewPatient, {}, self._state.store.register)

    async def referral(self, request: Request) -> Response:
        store, patient_id = self._state.store, request.path_params["id"]
        patient = next((each for each in store.referred() if each["id"] == patient_id), None)
        if patient is None:
            return self._pages.redirect_first(request) or self._pages.render("not-found.html", 404)
        return await self._form(request, Referral, patient, lambda fields: store.change_referral(patient | fields))

    async def _form(
        self, request: Request, model: type[Referral], shown: dict[str, str], write: Callable[[dict[str, str]], None]
    ) -> Response:
        if elsewhere := self._pages.redirect_first(request):
            return elsewhere
        is_new = model is NewPatient
        if request.method != "POST":
            return self._pages.render("referral.html", values=shown, is_new=is_new, problem="")
        sent = dict(parse_qsl((await request.body()).decode(errors="replace")))
        try:
            fields = model.model_validate(sent).model_dump(mode="json")
        except ValidationError as error:
            problem = f"Check the {' and '.join(str(each['loc'][0]) for each in error.errors())}."
            return self._pages.render("referral.html", 422, values=sent | shown, is_new=is_new, problem=problem)
        return await self._save(request, fields, write)

    async def _save(
        self, request: Request, fields: dict[str, str], write: Callable[[dict[str, str]], None]
    ) -> Response:
        fault = self._state.fault
        if fault == "session":
            self._state.end_session(request)
            return redirect("/sign-in")
        if fault == "partial":
            del fields["reason"]
        for _ in range({"optimistic": 0, "duplicate": 2}.get(fault, 1)):
            write(fields)
        if fault == "timeout":
            await asyncio.to_thread(self._state.closing.wait, HANG_SECONDS)
            return self._pages.render("no-answer.html", 504)
        return redirect("/patients/saved")
