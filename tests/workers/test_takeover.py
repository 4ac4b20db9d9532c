"""Workers that die or freeze, and a database that restarts, judged by the app's database."""

import json
import os
import signal
import threading

AGE = "update procrastinate_workers set last_heartbeat = now() - interval '1 minute'"


def test_a_dead_workers_row_is_reconciled_before_the_next_of_its_record(queue, office, sheet):
    def save_and_kill(*note):
        office.add(*note)
        office.save = office.add
        first.kill()
        first.wait()

    office.save = save_and_kill
    queue.submit(office.workflow(), sheet("Bo Ek,1", "Bo Ek,2"), "--timeout", 60)
    (first := queue.worker()).communicate(timeout=120)
    queue.sql(AGE)
    queue.sql(
        "update surefoot_rows set owner = 'elsewhere ' || split_part(owner, ' ', 2) || ' ' || split_part(owner, ' ', 3)"
    )
    queue.worker()
    queue.drain()
    assert (queue.totals(), office.notes, office.posts) == ({"verified": 2}, [(2, "1"), (2, "2")], 2)


def test_a_worker_that_froze_after_its_click_does_not_send_the_row_that_it_lost(queue, office, site, sheet, until):
    clicks = []

    def freeze_once(_call):
        clicks.append(office.posts)
        if len(clicks) == 1:
            os.kill(worker.pid, signal.SIGSTOP)
            queue.sql("delete from procrastinate_workers")  # as another worker does once the heartbeat is old
            os.kill(worker.pid, signal.SIGCONT)
        return {}

    site["/"] = site.routes["GET /"].replace("const reply", "await fetch('/slow'); const reply")
    site["/slow"] = freeze_once
    queue.submit(office.workflow(), sheet("Bo Ek,1"), "--timeout", 60)
    worker = queue.worker()
    queue.drain()
    told = [json.loads(line)["outcome"] for line in queue.end(worker).stdout.splitlines()]
    assert (told, clicks, office.notes) == (["halted", "verified"], [0, 0], [(2, "1")])


def test_a_worker_waits_out_a_restart_of_postgresql_and_keeps_its_outcome(queue, server, office, sheet):
    stopped = threading.Event()

    def save(*note):
        office.add(*note)
        if not stopped.is_set():
            server.stop()
            stopped.set()

    office.save = save
    queue.submit(office.workflow(checked=False), sheet("Bo Ek,1", "Bo Ek,2"), "--timeout", 60)
    worker = queue.worker()
    try:
        assert any(line.startswith("Waiting for the ledger") for line in worker.stderr)
    finally:
        assert stopped.wait(60)
        server.start()
    queue.drain()
    assert (queue.totals(), office.notes) == ({"unverified": 2}, [(2, "1"), (2, "2")])
    assert queue.end(worker).returncode == 0
