"""What the tools say about themselves, and which files a model may name."""

import pytest
from jsonschema import Draft202012Validator
from tool_client import connected

from surefoot.batch.settings import Settings
from surefoot.errors import SurefootError
from surefoot.mcp.answers import answer
from surefoot.mcp.arguments import checked, inputs_model, row_of
from surefoot.mcp.folders import Served, tool_name
from surefoot.mcp.workflow_tool import WorkflowTool
from surefoot.workflow.rows import as_given

STEPS = """
inputs: [Patient name, note]
setup:
  - fill: {User: the-nurse}
  - fill: {Password: {secret: password}}
  - click: Sign in
steps:
  - click: Open
    row: {Patient: "${Patient name}"}
  - fill: {Note: $note}
  - commit: Save
"""
CHECKED = """
database: sqlite:///app.db
lookup:
  record: {people: {name: "${Patient name}"}}
changes:
  notes:
    where: {person_id: "${record.id}"}
    %s: {body: $note}
"""


@pytest.fixture
def folder(tmp_path):
    def write(name, text=STEPS):
        (tmp_path / name).mkdir()
        (tmp_path / name / "workflow.yaml").write_text(f"format: 2\nurl: http://app.example/\n{text}", "utf-8")
        return tmp_path / name

    return write


def tools_of(*folders):
    with connected(folders, Settings()) as client:
        return client.tools()


def test_a_folder_of_workflows_gives_a_tool_for_each_and_none_that_settles_or_approves(folder, tmp_path):
    folder("b"), folder("Add a note")
    tools = tools_of(tmp_path, tmp_path / "b")
    assert list(tools) == ["Add_a_note", "b", "list_halts", "show_halt", "propose_lesson"]
    for tool in tools.values():
        Draft202012Validator.check_schema(tool.input_schema)
        Draft202012Validator.check_schema(tool.output_schema)
    tool = tools["Add_a_note"]
    assert tool.input_schema["required"] == ["Patient name", "note"]
    assert '3. click "Save" (this writes)' in tool.description and "`unverified`" in tool.description
    assert "the-nurse" not in tool.model_dump_json()


def test_only_a_task_that_is_checked_to_add_and_no_more_is_not_destructive(folder):
    texts = {"unchecked": STEPS, "adds": STEPS + CHECKED % "adds", "sets": STEPS + CHECKED % "sets"}
    tools = tools_of(*(folder(name, text) for name, text in texts.items()))
    assert [name for name in texts if not tools[name].annotations.destructive_hint] == ["adds"]
    assert not any(tools[name].annotations.read_only_hint for name in texts)


ORDER = """
inputs: [number, remark, item, colour]
optional: [remark, colour]
key: [number]
outputs: [lines]
steps:
  - fill: {Number: $number, Remark: $remark}
  - each: [item, colour]
    steps:
      - fill: {Item: $item, Colour: $colour}
  - commit: Save
  - read_table: {lines: [Item, Price]}
"""


def test_lines_are_lists_and_optional_inputs_may_be_left_out(folder):
    task = Served(folder("order", ORDER), Settings())
    tool = WorkflowTool("order", task).definition
    assert tool.input_schema["required"] == ["number", "item"] and "repeat" not in tool.input_schema["properties"]
    assert tool.output_schema["properties"]["outputs"]["properties"]["lines"]["items"]["required"] == ["Item", "Price"]

    def row(**given):
        return as_given(row_of(task, checked(inputs_model(task.workflow), {"number": "7", **given})))

    assert row(item=["Pen", "Ink"]) == {"number": "7", "remark": "", "item": ["Pen", "Ink"], "colour": ["", ""]}
    for wrong in {"item": ["Pen", "Ink"], "colour": ["Red"]}, {"item": []}, {"item": "Pen"}:
        with pytest.raises(SurefootError, match="item"):
            row(**wrong)


def test_an_input_that_is_named_like_an_option_keeps_its_name(folder):
    schema = tools_of(folder("a", STEPS.replace("note", "dry_run")))["a"].input_schema
    assert (schema["properties"]["dry_run"]["type"], schema["properties"]["_dry_run"]["type"]) == ("string", "boolean")


def test_names_fit_every_client_and_stay_apart():
    names = [tool_name(name) for name in ("add-note", "Überweisung v1.2", "請求", "登録", "x" * 99, "x" * 98)]
    assert names[:2] == ["add-note", "Uberweisung_v1_2"] and len(set(names)) == 6
    assert all(name.isascii() and len(name) <= 64 for name in names)


@pytest.mark.parametrize(("names", "problem"), [(["a b", "a_b"], "both be the tool"), (["show_halt"], "own tools")])
def test_folders_that_would_share_a_name_are_refused(folder, names, problem):
    with pytest.raises(SurefootError, match=problem):
        tools_of(*map(folder, names))


def test_a_model_can_upload_only_from_the_folder_for_that(folder, tmp_path, monkeypatch):
    monkeypatch.delenv("SUREFOOT_SECRET_PASSWORD", raising=False)
    monkeypatch.setattr("surefoot.service.kept_secrets.kept", lambda *_: "")
    made = folder("a", STEPS.replace("fill: {Note", "upload: {Scan"))
    (made / "uploads").mkdir()
    for path in made / "uploads" / "scan.pdf", tmp_path / "private.txt":
        path.touch()
    (made / "uploads" / "link.pdf").symlink_to(tmp_path / "private.txt")
    with connected([made], Settings()) as call:
        for name in "../workflow.yaml", str(tmp_path / "private.txt"), "link.pdf", "absent.pdf", "x" * 5000:
            assert "Only files in that folder" in call("a", **{"Patient name": "Ann", "note": name})["error"]
        assert "secret password is missing" in call("a", **{"Patient name": "Ann", "note": "scan.pdf"})["error"]


def test_secrets_and_tokens_are_taken_out_of_all_that_quotes_the_app():
    seen = {"heals": [{"now": "Hi long-secret-1"}], "controls": ["pin7", "/a?access_token=abcdefgh12345678"]}
    result = answer(seen, list(seen), ["long-secret-1", "pin7"]).structured_content
    assert (result["heals"], result["controls"]) == ([{"now": "Hi [secret]"}], ["[secret]", "/a?access_token=***"])
