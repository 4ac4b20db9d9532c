"""Who may use the studio, and what a request cannot make it do."""

import http.client
import json
import re
import signal

import httpx
import psutil
import pytest
from commands import finish, start
from studio_pages import stored_workflow, words

from surefoot.sheets.sheet import MAX_BYTES, MAX_ROWS
from surefoot.studio.app import FORMS, PAGES

SHEET = "patient,note\nOmar Testa,Called\n"
MARKUP = '"><i id=ran>x</i>'


def files_in(folder):
    """Reading a SQLite file in WAL mode touches the two files beside it."""
    paths = (path for path in folder.rglob("*") if not path.name.endswith(("-wal", "-shm")))
    return {path: path.is_file() and path.read_bytes() for path in paths}


def addresses(patterns, upload="0" * 16):
    parts = {"workflow": "calls", "upload": upload, "step:int": "1"}
    return [re.sub(r"\{(.*?)\}", lambda part: parts.get(part[1], "1"), pattern) for pattern in patterns]


def test_the_command_prints_its_address_and_listens_on_loopback_alone(tmp_path):
    studio = start("studio", tmp_path / "new", "--no-open", "--json")
    try:
        event = json.loads(studio.stdout.readline())
        listening = [each.laddr for each in psutil.Process(studio.pid).net_connections() if each.status == "LISTEN"]
        assert event.keys() == {"event", "url"} and event["event"] == "studio"
        assert listening == [("127.0.0.1", httpx.URL(event["url"]).port)]
        assert "Try the practice clinic" in httpx.get(event["url"]).text
    finally:
        studio.send_signal(signal.SIGINT)
        ended = finish(studio)
    assert ended.returncode == 0 and event["url"].partition("token=")[2] not in ended.stderr, "it logs the token"


def test_every_address_needs_the_token(forms):
    cookie = forms.get(f"/?token={forms.token}").headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    forms.cookies.clear()
    answers = [
        *map(forms.get, [*addresses(PAGES), "/static/studio.css", "/?token=", f"/?token={forms.token[:-1]}é"]),
        *map(forms.post, addresses(FORMS)),
    ]
    assert {answer.status_code for answer in answers} == {403} and not forms.cookies


def test_it_answers_only_under_its_own_name(forms):
    port = forms.base_url.port
    del forms.headers["Origin"]
    names = {f"localhost:{port}": 200, f"other.example:{port}": 403, "127.0.0.1:1": 403}
    assert {name: forms.get("/", headers={"Host": name}).status_code for name in names} == names


@pytest.mark.parametrize("origin", ["https://other.example", "http://127.0.0.1:1", "null", None])
def test_a_form_counts_only_from_its_own_pages(forms, origin):
    before = files_in(forms.folder)
    del forms.headers["Origin"]
    forms.headers.update({"Origin": origin} if origin else {})
    assert forms.drop("/new", SHEET).status_code == 403 and files_in(forms.folder) == before


def test_no_page_can_be_framed_or_load_anything_from_elsewhere(forms):
    policy = forms.get("/").headers["Content-Security-Policy"]
    assert "default-src 'self';" in policy and "frame-ancestors 'none'" in policy


def test_a_get_changes_nothing(forms):
    stored_workflow(forms.folder / "never run")
    upload = forms.drop("/w/calls/run", SHEET).url.path.rpartition("/")[2]
    row = forms.fields(forms.get("/w/calls/needs"), "It is written")[1]
    fields = row | {"how": "all", "watches": "yes", "inbox": "inbox", "secret:password": "anything"}
    before = files_in(forms.folder)
    for address in addresses({*PAGES, *FORMS}, upload):
        for name in "calls", "never run":
            assert forms.get(address.replace("calls", name), params=fields).status_code < 500
    assert files_in(forms.folder) == before and "Under way" not in words(forms.get("/"))


def test_no_file_outside_its_folder_is_served(forms, tmp_path):
    stored_workflow(tmp_path / "outside")
    (forms.folder / "linked").symlink_to(tmp_path / "outside")
    (run := forms.folder / "calls/runs/1").mkdir(parents=True)
    (run / "letter.html").write_text(MARKUP)
    (run / "row-1.png").symlink_to(tmp_path / "outside/workflow.yaml")
    refused = "linked", "%2E%2E", "calls/file/%2E%2E/recording.jsonl", "calls/screenshot/1/row-1.png"
    assert [address for address in refused if forms.get(f"/w/{address}").is_success] == []
    assert forms.get("/w/calls/file/1/letter.html").headers["Content-Disposition"].startswith("attachment")


def test_nothing_is_made_outside_its_folder(forms, tmp_path):
    plan = forms.drop("/new", SHEET, name="../../../../up.csv")
    assert "how up.csv was read" in words(plan)
    for name in "../out", str(tmp_path / "out"), ".studio", "calls":
        assert forms.press(plan, "Record", name=name, url="desktop").status_code == 400
    refused = forms.press(forms.get("/w/calls/unattended"), "Save", watches="yes", inbox="../out")
    assert "is not inside the studio's folder" in words(refused)
    assert [path.name for path in tmp_path.iterdir()] == ["work"]


def test_a_row_cannot_upload_a_file_from_another_folder(forms, tmp_path):
    path = forms.folder / "calls/workflow.yaml"
    path.write_text(path.read_text().replace("- fill: {Note: $note}", "- upload: {Note: $note}"))
    (tmp_path / "private.txt").write_text("private")
    page = forms.drop("/w/calls/run", f"patient,note\nOmar Testa,{tmp_path}/private.txt\n")
    assert "which is in another folder" in words(page) and "Run all rows" not in page.text
    retried = forms.press(
        forms.get("/w/calls/needs"),
        "Try again",
        **{"cell:note": str(tmp_path / "private.txt")},
        **{"secret:password": "x"},
    )
    assert "is not inside the studio's folder" in words(retried)


def test_text_from_a_sheet_or_an_app_stays_text(forms):
    path = forms.folder / "calls/workflow.yaml"
    path.write_text(path.read_text().replace("click: New Encounter", f"click: '{MARKUP}'"))
    cell = '"' + MARKUP.replace('"', '""') + '"'
    sheet = f"patient,note,{cell}\n{cell},{cell},{cell}\n"
    check = forms.drop("/w/calls/run", sheet)
    pages = [
        check,
        forms.get(f"{check.url.path}/columns"),
        forms.drop("/new", sheet),
        forms.get("/w/calls"),
        forms.get("/w/calls/rows", params={"find": MARKUP}),
        forms.get("/w/calls/rows", params={"start": MARKUP}),
    ]
    for page in pages:
        assert "&lt;i id=ran&gt;" in page.text and "<i id=ran>" not in page.text, page.url


@pytest.mark.parametrize(
    ("header", "value", "status"), [("Content-Length", MAX_BYTES * 2, 413), ("Transfer-Encoding", "chunked", 411)]
)
def test_too_large_an_upload_is_refused_before_any_of_it_is_read(forms, header, value, status):
    connection = http.client.HTTPConnection("127.0.0.1", forms.base_url.port, timeout=20)
    connection.putrequest("POST", f"/new?token={forms.token}")
    connection.putheader("Origin", forms.headers["Origin"])
    connection.putheader("Content-Type", "multipart/form-data; boundary=x")
    connection.putheader(header, value)
    connection.endheaders()
    assert connection.getresponse().status == status
    connection.close()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "is empty"),
        (b"patient,note\n", "at least one row"),
        (b"PK\x03\x04 cut short", "notes.csv"),
        (b"patient,note\n" + b"a,b\n" * (MAX_ROWS + 100), "Split it"),
    ],
    ids=["empty", "only titles", "damaged", "too many rows"],
)
def test_a_sheet_that_cannot_run_is_refused_in_plain_words(forms, content, said):
    page = forms.drop("/w/calls/run", content)
    assert page.status_code == 400 and said in words(page) and ".studio" not in page.text


def test_a_secret_is_kept_only_on_request_and_is_never_sent_back(forms, kept):
    secrets = {"secret:password": "hunter2-hunter2", "secret:notify": "json://user:hunter2-hunter2@127.0.0.1:1"}
    upload = forms.drop("/w/calls/run", SHEET)
    asked = forms.press(upload, "Run all rows", **{"secret:notify": secrets["secret:notify"]})
    assert "needs a sign-in" in words(asked)
    pages = [
        asked,
        forms.press(forms.get("/w/calls/sign-in"), "Save", **secrets),
        forms.press(forms.get("/w/calls/unattended"), "Save the address", **secrets),
        forms.press(forms.get("/w/calls/unattended"), "Save the address", **{"secret:notify": "hunter2-hunter2"}),
        forms.press(upload, "Run all rows", workers="0", **secrets),
        *map(forms.get, addresses(PAGES)),
    ]
    assert not [page.url for page in pages if "hunter2" in page.text]
    assert not kept and not [path for path, data in files_in(forms.folder).items() if b"hunter2" in (data or b"")]

    assert "keyring." in words(forms.press(forms.get("/w/calls/sign-in"), "Save", keep="yes"))
    assert list(kept.values()) == ["hunter2-hunter2"]
    assert "Not known." in words(forms.press(forms.get("/w/calls/sign-in"), "Forget it")) and not kept
