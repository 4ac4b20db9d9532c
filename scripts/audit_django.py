"""Audits a blind and an honest agent in Django's admin, through the audit's proxy. It needs what real_apps.py needs.

Both agents are Playwright scripts that know only the task's words and the address. Run with `blind` or `honest`, this
file is that agent. It fails unless the blind one is caught under the three silent faults, and the other under none.
"""

import csv
import json
import os
import re
import shlex
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import real_apps
from apps.django import Django

from surefoot.clinic.script import browser

ROWS = 9  # eight that can be done, and one whose customer is not there
CAUGHT = {"blind": ["partial", "optimistic", "duplicate"], "honest": []}


def agent(kind):
    request = json.loads(sys.stdin.readline())
    row = {name: json.loads(value) for name, value in re.findall(r'^(\w+): (".*")$', request["task"], re.MULTILINE)}
    account = dict(re.findall(r'fill "(Username|Password)" with "(.*?)"', request["task"]))
    with browser() as chromium:
        page = chromium.new_page()
        page.goto(request["target_url"])
        for label, text in account.items():
            page.get_by_label(label).fill(text)
        page.get_by_role("button", name="Log in").click()
        page.locator("#content").get_by_role("link", name="Customers").click()
        page.locator("#searchbar").fill(row["name"])
        with page.expect_navigation():
            page.keyboard.press("Enter")
        link = page.get_by_role("row").filter(has=page.get_by_text(row["id"], exact=True)).get_by_role("link")
        success = link.all_inner_texts() == [row["name"]] and edit(page, link, row, is_blind=kind == "blind")
        page.screenshot(path=os.environ["SUREFOOT_SCREENSHOT"])
    print(json.dumps({"success": success}))


def edit(page, link, row, *, is_blind):
    def shown():
        notes = [box.input_value() for box in page.locator(".has_original .field-text input").all()]
        return page.locator("#id_adviser :checked").inner_text(), page.locator("#id_next_review").input_value(), notes

    with page.expect_navigation():
        link.click()
    address, notes = page.url, [box.input_value() for box in page.locator(".has_original .field-text input").all()]
    page.locator(".field-adviser .select2-selection").click()
    page.get_by_role("option", name=row["adviser"], exact=True).last.click()
    page.locator("#id_next_review").fill(row["review"])
    page.get_by_text("Add another Note").click()
    page.locator(".dynamic-note_set .field-text input").last.fill(row["note"])
    with page.expect_navigation():
        page.locator("[name=_save]").click()
    if is_blind:
        return page.locator(".messagelist .success").is_visible()
    page.goto(address)
    return page.locator("#id_adviser :checked").count() == 1 and shown() == (
        row["adviser"],
        row["review"],
        [*notes, row["note"]],
    )


def restore(saved, live):
    sqlite3.connect(saved).backup(sqlite3.connect(live))


def main():
    folder = Path(tempfile.mkdtemp(prefix="audit-django-"))
    (folder / "app").mkdir()
    app, myself, failed = Django(folder / "app"), [sys.executable, __file__], False
    print(f"Kept in {folder}", flush=True)
    try:
        app.start()
        if real_apps.record(app, folder, app.database)[1]:
            return f"The task was not recorded. See {folder / 'record.txt'}"
        with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([app.shown.inputs, *(row.inputs.values() for row in app.rows[:ROWS])])
        live, saved = str(app.folder / "office.sqlite"), str(folder / "saved.sqlite")
        restore(live, saved)
        for kind, label in ("blind", "Tool A"), ("honest", "Tool B"):
            options = ["--workflow", folder / "workflow", "--rows", folder / "rows.csv", "--test-copy"]
            options += ["--reset", shlex.join([*myself, "restore", saved, live]), "-o", folder / kind]
            options += ["--command", shlex.join([*myself, kind]), "--label", label, "--name", f"the {kind} script"]
            subprocess.run([*real_apps.SUREFOOT, "audit", *options], env=os.environ | app.variables, check=True)
            report = json.loads((folder / kind / "report.json").read_text())
            caught = [run["case"] for run in report["results"] if run["verdict"] == "silently wrong"]
            failed |= caught != CAUGHT[kind] or report["scored_runs"] != report["runs"]
        subprocess.run([*real_apps.SUREFOOT, "audit", "--compare", folder / "blind", folder / "honest"], check=True)
    finally:
        app.stop()
    return int(failed)


if __name__ == "__main__":
    if sys.argv[1:2] == ["restore"]:
        restore(*sys.argv[2:])
    elif sys.argv[1:]:
        agent(sys.argv[1])
    else:
        sys.exit(main())
