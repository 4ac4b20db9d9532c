"""The pages that a nurse sees."""

from urllib.parse import parse_qs

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from surefoot.clinic.app.state import CLINICIAN, COOKIE, PASSWORD, USERNAME, ClinicState

_TEMPLATES = Environment(
    loader=PackageLoader("surefoot.clinic.app"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Pages:
    def __init__(self, state: ClinicState) -> None:
        self._state = state
        self.routes = [
            Route("/", self.home),
            Route("/sign-in", self.sign_in_form),
            Route("/sign-in", self.sign_in, methods=["POST"]),
            Route("/whats-new", self.news),
            Route("/whats-new", self.dismiss_news, methods=["POST"]),
            Route("/survey", self.dismiss_survey, methods=["POST"]),
            Route("/referrals", self.referrals),
            Route("/chart", self.chart),
        ]

    async def home(self, request: Request) -> Response:
        return self.redirect_first(request) or redirect("/referrals")

    async def sign_in_form(self, request: Request) -> Response:
        return self.render("sign-in.html", user=None, refused=False)

    async def sign_in(self, request: Request) -> Response:
        form = parse_qs((await request.body()).decode(errors="replace"))
        if form.get("username") != [USERNAME] or form.get("password") != [PASSWORD]:
            return self.render("sign-in.html", 401, user=None, refused=True)
        response = redirect("/referrals")
        response.set_cookie(COOKIE, self._state.open_session(), httponly=True)
        return response

    async def news(self, request: Request) -> Response:
        return self.render("whats-new.html") if self._state.signed_in(request) else redirect("/sign-in")

    async def dismiss_news(self, request: Request) -> Response:
        self._state.dismiss(request, "notice")
        return redirect("/referrals")

    async def dismiss_survey(self, request: Request) -> Response:
        self._state.dismiss(request, "modal-once")
        return Response(status_code=204)

    async def referrals(self, request: Request) -> Response:
        return self.redirect_first(request) or self.render("referrals.html", referrals=self._state.referrals())

    async def chart(self, request: Request) -> Response:
        if elsewhere := self.redirect_first(request):
            return elsewhere
        patient_id = request.query_params.get("patient", "")
        patient = self._state.store.patient(patient_id)
        if patient is None:
            return self.render("not-found.html", 404)
        return self.render(
            "chart.html",
            patient=patient,
            encounters=self._state.store.encounters(patient_id),
            survey=self._state.interrupts(request, "modal-once"),
        )

    def redirect_first(self, request: Request) -> Response | None:
        """Leads to the sign-in page or the notice, if one of them has to come before any patient's data."""
        if not self._state.signed_in(request):
            return redirect("/sign-in")
        if self._state.interrupts(request, "notice"):
            return redirect("/whats-new")
        return None

    def render(self, template: str, status: int = 200, **context: object) -> Response:
        usual = {"drift": self._state.drift, "user": CLINICIAN, "front_desk": self._state.front_desk}
        html = _TEMPLATES.get_template(template).render(usual | context)
        return HTMLResponse(html, status, headers={"Cache-Control": "no-store"})


def redirect(path: str) -> Response:
    return RedirectResponse(path, 303)
