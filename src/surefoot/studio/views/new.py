"""A new workflow: from a sheet and an address to a demonstration that is compiled and rehearsed."""

import itertools
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PureWindowsPath

from starlette.responses import Response

from surefoot.author.compile.binding import check_inputs
from surefoot.author.record import recording
from surefoot.author.record.journal import Header
from surefoot.author.record.progress import Progress
from surefoot.author.record.recording import Declared
from surefoot.errors import SurefootError
from surefoot.service import record as service
from surefoot.sheets import preview, sheet
from surefoot.studio import practice
from surefoot.studio.activity import Activity
from surefoot.studio.uploads import Upload
from surefoot.studio.visit import Visit, link
from surefoot.text.quoting import listed, quoted
from surefoot.text.secrets import Secrets, without_tokens
from surefoot.workflow import addresses, rows
from surefoot.workflow.model import FILE

_NAME = re.compile(r"[^\W_]([\w .()-]{0,58}[\w)])?")


def drop(visit: Visit) -> Response:
    return visit.page("new_drop")


def take_sheet(visit: Visit) -> Response:
    return visit.go(f"/new/{uploaded(visit).id}")


def uploaded(visit: Visit, expected: Collection[str] = ()) -> Upload:
    """The form's sheet. One that cannot be read is not kept."""
    if not (sheets := visit.files("sheet")):
        raise SurefootError("Choose a sheet first.")
    upload = visit.studio.uploads.add(*sheets[0], visit.files("files"))
    try:
        preview.read(upload.sheet, expected)
    except SurefootError:
        visit.studio.uploads.remove(upload)
        raise
    return upload


def plan(visit: Visit) -> Response:
    upload = visit.studio.uploads.get(visit.part("upload"))
    url, top = _address(visit), preview.read(upload.sheet)
    chosen = visit.texts("input") if visit.form else [title for title in top.titles if top.rows[0].get(title)]
    name = _free_name(visit, re.sub(r"[^\w .()-]+", " ", upload.sheet.stem)[:50].strip(" ._-(") or "task")
    instructions = practice.INSTRUCTIONS if visit.studio.practice.is_at(url) else ""
    url = re.sub(r"(?<=://)[^/]*@", "", without_tokens(url))
    return visit.page("new_plan", upload=upload, top=top, chosen=chosen, name=name, url=url, instructions=instructions)


def _address(visit: Visit) -> str:
    """People leave the scheme out, as they do in a browser."""
    url = visit.text("url")
    if not url or "://" in url or addresses.is_screen(url):
        return url
    return f"http://{url}" if re.match(r"(localhost|127\.0\.0\.1)(?![\w.-])", url) else f"https://{url}"


def _free_name(visit: Visit, wanted: str) -> str:
    names = itertools.chain([wanted], (f"{wanted} {number}" for number in itertools.count(2)))
    return next(name for name in names if not (visit.studio.folder / name / FILE).exists())


def _folder(visit: Visit, name: str) -> Path:
    if not _NAME.fullmatch(name) or PureWindowsPath(name).is_reserved():
        raise SurefootError(f"{quoted(name)} cannot be a workflow's name. Use up to 60 letters, digits and spaces.")
    folder = visit.studio.inside(name)
    if (folder / FILE).exists() or folder.is_file() or visit.studio.folders().get(name, folder) != folder:
        raise SurefootError(f"The name {quoted(name)} is taken. Choose another.")
    return folder


def record(visit: Visit) -> Response:
    studio, upload = visit.studio, visit.studio.uploads.get(visit.part("upload"))
    name, url, titles = visit.text("name"), _address(visit), visit.texts("input")
    folder = _folder(visit, name)
    addresses.check_target(url)
    if not titles:
        raise SurefootError("Tick the columns that the task uses.")
    declared, secrets = _declared(visit, titles), Secrets({})
    header = Header(url, _demonstrated(upload.sheet, titles, declared), declared=declared)
    check_inputs(header.inputs)
    service.check(header)
    upload.is_for(name)

    def work(activity: Activity) -> str:
        service.record(header, folder, secrets, studio.attach, activity.on_event, activity.stop, activity.progress)
        return "/" if activity.is_cancelled else _compiled(visit, activity, folder, secrets)

    activity = Activity(visit.once, name, "Recording", "record", progress=Progress(header.inputs))
    activity.for_person = practice.INSTRUCTIONS if studio.practice.is_at(url) else ""
    return visit.start(activity, work)


def _declared(visit: Visit, inputs: Collection[str]) -> Declared:
    if unused := [name for name in visit.texts("key") if name not in map(rows.input_of, inputs)]:
        raise SurefootError(f"{listed(unused)} is in the key, so the task must use it. Tick it in the table too.")
    return Declared(key=tuple(visit.texts("key")))


def _demonstrated(path: Path, titles: Sequence[str], declared: Declared) -> dict[str, str]:
    """The first row in these columns, with the next if that is another of its lines."""
    first, lines = sheet.read(path, titles)[0], rows.lines_in(service.demonstrated_row(path, {}, declared))
    return rows.with_lines(first, lines, [title for title in titles if lines and title in lines[0]])


def _compiled(
    visit: Visit,
    activity: Activity,
    folder: Path,
    secrets: Secrets,
    inputs: Mapping[str, str] | None = None,
    declared: Declared | None = None,
) -> str:
    activity.phase = "working"
    visit.studio.unfinished[folder] = secrets
    upload = visit.studio.uploads.latest(activity.workflow)
    try:
        compiled = service.compile_recording(
            folder,
            inputs,
            secrets,
            visit.studio.attach,
            lambda _: None,
            rehearse=True,
            declared=declared,
            sheet_path=upload.sheet if upload else None,
        )
    except SurefootError as error:
        return visit.saying(link(activity.workflow, "/unfinished"), visit.studio.for_page(str(error)), is_good=False)
    visit.studio.typed(compiled.workflow).update(visit.studio.unfinished.pop(folder))
    return link(activity.workflow)


def unfinished(visit: Visit) -> Response:
    if (visit.folder / FILE).exists():
        return visit.go(link(visit.name))
    recorded, upload = recording.read(visit.folder), visit.studio.uploads.latest(visit.name)
    return visit.page("unfinished", recorded=recorded, upload=upload)


def compile_again(visit: Visit) -> Response:
    if (visit.folder / FILE).exists():
        raise SurefootError("This recording has become a workflow already.")
    inputs = {name: visit.text(f"value:{name}") for name in visit.texts("input")}
    check_inputs(inputs)
    declared, secrets = _declared(visit, inputs), visit.studio.unfinished.get(visit.folder, Secrets({}))
    activity = Activity(visit.once, visit.name, "Making the workflow", "wait")
    return visit.start(activity, lambda activity: _compiled(visit, activity, visit.folder, secrets, inputs, declared))


def practise(visit: Visit) -> Response:
    clinic, name = visit.studio.practice, _free_name(visit, practice.NAME)
    clinic.open()
    upload = visit.studio.uploads.add(f"{practice.NAME}.csv", clinic.sheet())
    if visit.text("how") == "myself":
        return visit.go(f"/new/{upload.id}?url={clinic.url}")
    folder, secrets = _folder(visit, name), Secrets({})
    upload.is_for(name)

    def work(activity: Activity) -> str:
        clinic.demonstrate(folder, secrets)
        return _compiled(visit, activity, folder, secrets)

    return visit.start(Activity(visit.once, name, "Recording the practice task for you", "wait"), work)
