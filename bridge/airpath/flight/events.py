"""Events worth a pilot's notice, told from the autopilot's ordinary chatter."""

import re
from collections import deque

from airpath.run.record import Event, EventKind
from airpath.run.sayings import event_kind

_TAKES_OVER = ("failsafe", "fence")
_SAME_EVENT_S = 5.0
_MAX_EVENTS = 200


class EventLog:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.last_said: deque[str] = deque(maxlen=3)
        self._last_s: dict[str, float] = {}
        self._takeover: Event | None = None
        self.blamed: Event | None = None
        """The first that took the aircraft off its mission, or out of its pilot's hands."""

    def hear(self, time_s: float, text: str) -> EventKind | None:
        kind = event_kind(text)
        if kind:
            self.note(time_s, text, kind)
        return kind

    def note(self, time_s: float, text: str, kind: EventKind) -> Event:
        """One that goes on, or keeps coming back, is noted once."""
        event, same = Event(time_s, text, kind), re.sub(r"[-\d.]+", "", text)
        if kind in _TAKES_OVER:
            self._takeover = event
        is_new = time_s - self._last_s.get(same, -_SAME_EVENT_S) >= _SAME_EVENT_S
        self._last_s[same] = time_s
        if is_new and len(self.events) < _MAX_EVENTS:
            self.events.append(event)
        return event

    def blame(self, event: Event | None) -> None:
        self.blamed = self.blamed or event

    def takeover_since(self, time_s: float) -> Event | None:
        """The latest failsafe or breach, if it is as recent as that."""
        return self._takeover if self._takeover and self._takeover.time_s >= time_s else None
