"""A program that makes a Python adapter speak the protocol of `--command`: `host MODULE:NAME describe|run`."""

import json
import os
import pkgutil
import sys

from surefoot.lab.audit import seam


def _load(name: str) -> seam.ExternalAgentAdapter:
    found = pkgutil.resolve_name(name)
    adapter: seam.ExternalAgentAdapter = found() if isinstance(found, type) else found
    for member in ("architecture_class", "estimate_cost_usd", "run_task"):
        if not hasattr(adapter, member):
            raise TypeError(f"it has no {member}")
    return adapter


def _describe(name: str, task: str) -> None:
    try:
        adapter = _load(name)
        seam.tell(label=str(adapter.architecture_class), estimate_usd=float(adapter.estimate_cost_usd(task)))
    except Exception as error:
        seam.tell(error=f"{type(error).__name__}: {error}")


def main(name: str, verb: str) -> None:
    # Whatever the adapter prints goes to the log, and cannot pass for a step or a claim.
    seam.channel = os.dup(1)
    os.dup2(2, 1)
    request = json.load(sys.stdin)
    if verb == "describe":
        _describe(name, request["task"])
        return
    result = _load(name).run_task(request["task"], request["target_url"], max_steps=request["max_steps"])
    seam.tell(success=result.success, steps=result.steps, cost_usd=float(result.cost_usd))


if __name__ == "__main__":
    main(*sys.argv[1:])
