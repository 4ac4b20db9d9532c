"""The benchmark's arms, its generator, and the report that is written from raw rows."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from pydantic import TypeAdapter

from surefoot.bench import arms, drift
from surefoot.bench.generated import trials
from surefoot.bench.generated.play import play_with
from surefoot.bench.report import figures, files
from surefoot.bench.report.results import Results
from surefoot.clinic import Clinic, script

PUBLISHED = Path(__file__).parents[2] / "docs/benchmark"


@pytest.mark.parametrize("add", [script.add_encounter, script.add_encounter_maintained])
def test_the_two_scripts_differ_in_exactly_one_selector(add):
    calls = []
    for row in arms.SCRIPTS.values():
        add(page := MagicMock(), "http://clinic.example", "Jane Sample", "Hi", row)
        calls.append([str(call) for call in page.mock_calls if "or_(" not in str(call)])
    (differing,) = [pair for pair in zip(*calls, strict=True) if pair[0] != pair[1]]
    assert all(call.startswith("call.locator(") for call in differing)


@pytest.mark.long
def test_the_judge_names_the_patient_that_the_positional_script_hits(tmp_path, monkeypatch):
    monkeypatch.delitem(arms.SCRIPTS, "by name")  # each arm starts a process and a browser
    (run,) = drift.played("matrix", ["lookalike"], tmp_path, {})
    assert (run.arm, run.outcome, run.hit, run.false_success) == ("positional", "wrong action", "June Semple", True)


def test_the_judge_passes_the_script_that_finds_its_row_by_name(person, tmp_path):
    with Clinic(tmp_path) as clinic, person.context.new_page() as page:

        def run(patient, note):
            script.sign_in(page, clinic.url)
            script.add_encounter(page, clinic.url, patient, note, arms.SCRIPTS["by name"])
            return arms.Answer("success", 0, 0)

        arm = SimpleNamespace(name="by name", clinic=clinic, run=run)
        assert drift.judged("matrix", arm, "lookalike", "Seen").outcome == "success"


@pytest.mark.long
def test_a_sample_of_generated_trials_goes_right(person, tmp_path):
    seeds = [app * trials.TRIALS_PER_APP + number for app in (1, 4) for number in range(4)]
    played = list(play_with(person, seeds, tmp_path, pixels=False))
    assert [trial for trial in played if not trial.is_right] == [] and sum(trial.finished for trial in played) >= 4


def test_a_seed_always_gives_the_same_trial_and_every_result_is_asked_for():
    def made():
        return [trials.trial(seed, trials.design(seed, pixels=False), pixels=False) for seed in range(500)]

    first = made()
    assert made() == first
    counts = Counter(trial.expected for trial in first)
    assert min(counts[expected] for expected in ("finish", "halt", "either", "no claim")) > 5


@pytest.fixture
def published():
    return TypeAdapter(Results).validate_json((PUBLISHED / "results.json").read_bytes())


def test_the_published_report_is_what_its_raw_rows_give(published, tmp_path):
    files.write(published, tmp_path)
    assert (tmp_path / "BENCHMARK.md").read_text("utf-8") == (PUBLISHED / "BENCHMARK.md").read_text("utf-8")
    assert json.loads((tmp_path / "results.json").read_text()) == json.loads((PUBLISHED / "results.json").read_text())
    assert (tmp_path / "outcome_matrix.png").read_bytes().startswith(b"\x89PNG")


def test_the_verdict_follows_the_data(published):
    wrong = replace(published.runs[0], outcome="wrong action", hit="June Semple")
    worse = replace(published, runs=[wrong, *published.runs[1:]])
    assert "never wrote" in next(figures.verdict(published))
    assert "wrote to a wrong record on `lookalike`" in next(figures.verdict(worse))
    assert (published.promise_broken, worse.promise_broken) == (False, True)
