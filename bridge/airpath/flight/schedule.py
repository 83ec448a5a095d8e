"""A flight's failures, each waiting for its moment."""

from typing import TYPE_CHECKING

from airpath.core.errors import InputError
from airpath.flight.failures import Failure, Trigger, check_dropped
from airpath.flight.loop import Loop

if TYPE_CHECKING:
    from airpath.flight.operator import Operator


class FailureSchedule:
    def __init__(self, loop: Loop, operator: "Operator | None") -> None:
        self._loop, self._operator = loop, operator
        self._waiting: list[Trigger] = []
        self._dropped_kg = 0.0

    def add(self, failure: Failure) -> None:
        """Refuse now what could not be done when its moment comes."""
        model = self._loop.setup.model
        failure.targets(model)
        check_dropped(self._dropped_kg + (failure.mass_kg or 0.0), model)
        if failure.needs_ardupilot and self._loop.changes.pitot_param(failure.name) is None:
            if self._operator is None:
                raise InputError(f"a {failure.kind} failure needs ArduPilot")
            if failure.name:
                self._operator.client.get_param(failure.name)
        self._dropped_kg += failure.mass_kg or 0.0
        self._waiting.append(Trigger(failure))

    def check(self) -> None:
        loop = self._loop
        for trigger in list(self._waiting):
            if trigger.fired(loop.truth, loop.phase, loop.follower.armed_at_s):
                self._waiting.remove(trigger)
                self._cause(trigger.failure)

    def _cause(self, failure: Failure) -> None:
        changes, operator = self._loop.changes, self._operator
        if not failure.needs_ardupilot:
            changes.fail(failure)
            return
        if failure.name is None or failure.value is None:
            assert operator
            operator.lose_link(failure.duration_s)
        elif not changes.set_pitot_param(failure.name, failure.value):
            assert operator
            operator.client.send_param(failure.name, failure.value)
        changes.announce(failure)

    def warnings(self) -> list[str]:
        """A flight that passes without its failure must not look like one that survived it."""
        return [
            f"the failure {trigger.failure.describe()} was never triggered: "
            "its conditions were never met"
            for trigger in self._waiting
        ]
