import json

import commands


def test_surefoot_with_the_database_is_never_silently_wrong_where_the_script_is_five_times():
    done = commands.surefoot("bench", "faults", "--json")
    report = json.loads(done.stdout)
    checked = {cell["fault"]: cell for cell in report["results"] if cell["arm"] == "with_database"}
    assert (done.returncode, len(checked)) == (0, 9)
    assert report["silent_wrong"] == {"with_database": 0, "without_database": 3, "pixels": 0, "script": 5}
    fooled = [cell["fault"] for cell in report["results"] if cell["arm"] == "script" and cell["silently_wrong"]]
    assert fooled == ["partial", "optimistic", "duplicate", "double", "stale"]
    right = {fault for fault, cell in checked.items() if cell["truth"] == "right"}
    verified = {fault for fault, cell in checked.items() if cell["said"] == "verified"}
    assert right == verified == {"ok", "idempotent", "timeout", "double"}
