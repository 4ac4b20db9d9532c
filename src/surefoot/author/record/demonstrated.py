"""The demonstrated row, under the names that the workflow's inputs have now."""

from surefoot.author.record.recording import Recording
from surefoot.workflow.model import Workflow


def row_of(workflow: Workflow, recorded: Recording) -> dict[str, str]:
    """The workflow holds only a digest of each value, and the recording has the values."""
    if isinstance(workflow.demonstrated, str):
        return dict(recorded.inputs)
    elements = (act.element for act in recorded.acts if act.element)
    groups = (group for act in recorded.acts if act.element for group in act.screen.around(act.element))
    texts = [
        *(field.value for group in groups for field in group.fields),
        *(element.name for element in elements),
        *(text for act in recorded.acts for text in (act.value, act.answer, act.day) if text),
        *recorded.inputs.values(),
    ]
    values = {digest: text for text, digest in workflow.digests({text: text for text in texts}).items()}
    found = {name: values[digest] for name, digest in workflow.demonstrated.items() if digest in values}
    return found if found.keys() == workflow.demonstrated.keys() else dict(recorded.inputs)
