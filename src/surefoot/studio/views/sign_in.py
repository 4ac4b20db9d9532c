"""A workflow's secrets, and a session that a person has signed in to. A page says where a secret is, never what."""

import os

from starlette.responses import Response

from surefoot.service import kept_secrets
from surefoot.service import sign_in as service
from surefoot.studio.activity import Activity
from surefoot.studio.visit import Visit, link
from surefoot.surfaces.browser import session
from surefoot.text.secrets import variable


def page(visit: Visit) -> Response:
    return visit.page(
        "sign_in",
        places={name: _place(visit, name) for name in visit.workflow.secrets},
        has_keyring=kept_secrets.has_keyring(),
        has_session=(visit.folder / session.FILE).exists(),
    )


def _place(visit: Visit, name: str) -> str:
    typed, kept = visit.studio.typed(visit.workflow).get(name), kept_secrets.kept(visit.workflow, name)
    if typed and typed != kept:
        return "Known until the studio is closed."
    if not typed and os.environ.get(variable(name)):
        return "Set in the environment."
    return "Kept in this computer's keyring." if kept else "Not known. A run will ask for it."


def change(visit: Visit) -> Response:
    workflow, here = visit.workflow, link(visit.name, "/sign-in")
    typed = visit.studio.typed(workflow)
    match visit.text("do"):
        case "forget":
            for name in workflow.secrets:
                typed.pop(name, None)
                kept_secrets.forget(workflow, name)
            return visit.go(here, "Forgotten.")
        case "end_session":
            (visit.folder / session.FILE).unlink(missing_ok=True)
            return visit.go(here, "The session is no longer kept.")
        case "myself":

            def work(activity: Activity) -> str:
                secrets = visit.studio.secrets(workflow)
                service.sign_in(workflow, secrets, visit.studio.attach, activity.on_event, activity.stop)
                return visit.saying(here, "The session is kept. Runs use it until the app ends it.")

            return visit.start(Activity(visit.once, visit.name, "Signing in", "sign_in"), work)
    new = visit.take_secrets(workflow.secrets)
    for name in typed.keys() & {*workflow.secrets} - {*new} if visit.text("keep") else ():
        kept_secrets.keep(workflow, name, typed[name])
    return visit.go(here, "Saved.")
