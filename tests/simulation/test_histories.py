"""Seeded histories of crashes, races and faults, judged by the model app's own data."""

import pytest

from surefoot.bench.simulation.guards import SWITCHES
from surefoot.bench.simulation.history import played
from surefoot.bench.simulation.measure import histories_to_violation, tally_of
from surefoot.bench.simulation.scenario import scenario_of

LATE_VIOLATIONS = {
    "a key is the whole cell": 380,
    "every page of a list is read": 55,
    "the page must show the record": 90,
    "the check at event time": 132,
    "a write passes once": 220,
    "the reply is read": 130,
    "the intent is on disk before the press": 42,
    "an unanswered write is not sent again": 925,
    "the ledger is told before a write leaves": 155,
    "the data lacks a new record's key": 26,
    "every commit must be taken": 130,
}
"""Where to begin the search, which only saves time."""


@pytest.mark.slow
def test_no_history_breaks_the_promise_and_most_doable_rows_finish():
    """`surefoot bench simulate` plays 20,000."""
    tally = tally_of(range(200))
    assert tally.violations == {}, "To play one again: surefoot bench simulate --seed SEED --histories 1"
    assert tally.finished > 0.8 * tally.doable


@pytest.mark.slow
@pytest.mark.parametrize("guard", SWITCHES)
def test_the_simulation_notices_a_guard_that_is_switched_off(guard):
    first = LATE_VIOLATIONS.get(guard, 0)
    assert histories_to_violation(guard, range(first, first + 3000))


def test_a_seed_plays_the_same_history_each_time():
    def story(seed):
        history = played(scenario_of(seed))
        return history.world.deliveries, [(result.row, result.outcome, result.cause) for result in history.results]

    assert [story(seed) for seed in range(20)] == [story(seed) for seed in range(20)]
