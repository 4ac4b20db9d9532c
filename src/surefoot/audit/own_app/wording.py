"""A workflow's row as a task in words."""

import json
from collections.abc import Mapping, Sequence

from surefoot.text.quoting import listed, quoted
from surefoot.workflow import addresses, blanks, layout, rows
from surefoot.workflow.model import PASSWORD, Workflow
from surefoot.workflow.steps import Fill, See, Step


def task_text(workflow: Workflow, values: Mapping[str, str], secrets: Mapping[str, str]) -> str:
    """It leaves out what the app showed after the commit, which would tell the agent to believe the screen."""
    # A step's words shorten a long value and put it on one line, so such a value goes by its name.
    shown = {name: value if quoted(value) == _exact(value) else f"<{_title(name)}>" for name, value in values.items()}

    def words(steps: Sequence[Step]) -> list[str]:
        done = (step for step in steps if not isinstance(step, See))
        return [_words(step, shown, secrets) for step in done if not blanks.leaves_out(step, blanks.among(values))]

    lines = ["Do this task in the app, with these values:"]
    lines += (f"{_title(name)}: {_exact(value)}" for name, value in values.items() if value.strip())
    if workflow.http_user:
        account = f"{_exact(workflow.http_user)} with the password {_exact(secrets[PASSWORD])}"
        lines.append(f"The app asks for HTTP Basic authentication. Sign in as {account}.")
    if workflow.setup:
        lines.append(f"Sign in: {'; '.join(words(workflow.setup))}.")
        if workflow.start:
            lines.append(f"Then open {addresses.resolve(workflow, workflow.start, values)}")
    lines += ["A person did the task with these steps:"]
    lines += (f"{number}. {text}" for number, text in enumerate(words(layout.for_row(workflow, values).steps), 1))
    return "\n".join([*lines, _rules(workflow)])


def _title(name: str) -> str:
    return f"{rows.input_of(name)} of line {line}" if (line := rows.line_of(name)) else name


def _rules(workflow: Workflow) -> str:
    """They are the same for every row, so they do not tell which one must be refused."""
    rules = ["Do it once, and change nothing else."]
    if workflow.contract.lookups:
        rules.append("Write nothing unless each record that the values name is there exactly once.")
    if workflow.creates:
        rules.append(f"Write nothing if a record with this {listed(workflow.creates)} is there already.")
    return " ".join([*rules, "Report success only if you have saved the change."])


def _words(step: Step, values: Mapping[str, str], secrets: Mapping[str, str]) -> str:
    if isinstance(step, Fill) and step.secret:
        return f"fill {step.control(values)} with {_exact(secrets[step.secret])}"
    return step.describe(values)


def _exact(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
