"""Serving the 3D view of a flight as it happens. It only shows: nothing asked of it changes one."""

import json
from array import array
from bisect import bisect_right
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import inf
from operator import itemgetter
from threading import Event, Lock, Thread
from typing import Any
from urllib.parse import parse_qs, urlsplit

import numpy as np

from airpath.ardupilot.link import LOOPBACK
from airpath.core.errors import SetupError
from airpath.core.plain import plain
from airpath.flight.fly import Flight
from airpath.mission import Mission
from airpath.report.colours import PHASE_CODES
from airpath.report.page import Page, Section
from airpath.report.view.embed import View
from airpath.report.view.recording import Mark, ending_mark, of_run
from airpath.report.view.track import MAX_ROWS, Track, channels, pack_track, playable
from airpath.report.view.world import waypoints_of
from airpath.run.record import FAILURE_SAID, Said, read_record
from airpath.run.truth import CHANNELS

_MAX_MARKS = 2000
_FAREWELL_S = 2.0


class Feed:
    """The flight so far. The flight's thread adds to it, and the server's threads read it."""

    def __init__(self, flight: Flight) -> None:
        self._flight, self._lock = flight, Lock()
        names, self._parts = channels(CHANNELS), channels(flight.truth.parts)
        self._pick = itemgetter(*map(CHANNELS.index, names))
        self._names = [*names, *self._parts, "mission_item", "phase"]
        self._rows: list[array[float]] = []
        self._marks: list[Mark] = []
        self._ended = ""
        self._last_marks: list[Mark] = []
        self._events = 0
        self._last_said: Said | None = None
        self._mission: Mission | None = None
        self._mission_s = -inf
        self.watched, self.told_of_end = Event(), Event()
        self.add()
        folder = flight.run_dir
        self._recording = of_run(folder, read_record(folder), self._since(-inf))
        flight.loop.each_tick.append(self.add)

    def add(self) -> None:
        loop = self._flight.loop
        truth, said = loop.truth, loop.messages
        if self._rows and truth.time_s <= self._rows[-1][0]:
            return
        state = (loop.backend.status.mission_item, PHASE_CODES[loop.phase])
        row = array("d", (*self._pick(truth), *map(truth.parts.__getitem__, self._parts), *state))
        events = loop.judge.events[self._events :]
        first = len(said)
        # What was said after the last row belongs to this one.
        while first and said[first - 1] is not self._last_said:
            first -= 1
        marks = {
            one.text: Mark(row[0], one.text, one.text.startswith(FAILURE_SAID))
            for one in said[first:]
            if self._rows
        }
        marks |= {event.text: Mark(row[0], event.text, True) for event in events if self._rows}
        self._events, self._last_said = self._events + len(events), said[-1] if said else None
        with self._lock:
            if len(self._rows) >= MAX_ROWS:
                del self._rows[1 : MAX_ROWS // 2 : 2]
            self._rows.append(row)
            self._marks += marks.values()
            del self._marks[:-_MAX_MARKS]
            if loop.setup.mission is not self._mission:
                self._mission, self._mission_s = loop.setup.mission, row[0]
                self._waypoints = waypoints_of(loop.setup.mission, loop.setup.site)

    def end(self) -> None:
        """A crash ends the flight within a tick, so that tick is added here."""
        self.add()
        with self._lock:
            self._ended = "The flight has ended."
            if self._flight.has_result:
                self._last_marks = [ending_mark(self._flight.result)]

    def _since(self, after_s: float) -> Track:
        rows = self._rows[bisect_right(self._rows, after_s, key=itemgetter(0)) :]
        table = np.frombuffer(b"".join(rows)).reshape(-1, len(self._names))
        return playable(dict(zip(self._names, table.T, strict=True)))

    def page(self) -> str:
        with self._lock:
            world = replace(self._recording.world, waypoints=self._waypoints)
            now = replace(
                self._recording, track=self._since(-inf), marks=[*self._marks], world=world
            )
        name = self._flight.loop.setup.model.name
        subtitle = "Simulated. This page only shows the flight; fly it from a ground station."
        section = Section("", view=View(now, live=True))
        return Page(f"{name}: live", subtitle, sections=[section]).html()

    def news(self, after_s: float) -> dict[str, Any]:
        # The page's times are rounded.
        after_s += 0.006
        with self._lock:
            track, ended = self._since(after_s), self._ended
            marks = [mark for mark in self._marks if mark.time_s > after_s]
            marks += self._last_marks if ended else []
            waypoints = self._waypoints if self._mission_s > after_s else None
        return {
            "track": pack_track(track),
            "marks": marks,
            "waypoints": waypoints,
            "ended": ended,
        }


class _Handler(BaseHTTPRequestHandler):
    server: "ViewServer"
    timeout = 10

    def do_GET(self) -> None:
        feed, address = self.server.feed, urlsplit(self.path)
        # Another site's page could otherwise read the flight, by pointing its own name here.
        if self.headers.get("Host", "").partition(":")[0] not in (LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif address.path == "/":
            self._send("text/html; charset=utf-8", feed.page())
        elif address.path == "/news":
            self._send_news(parse_qs(address.query).get("after", [""])[0])
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send_news(self, after: str) -> None:
        feed = self.server.feed
        try:
            after_s = float(after)
        except ValueError:
            self.send_error(HTTPStatus.BAD_REQUEST, "after must be a time in seconds")
            return
        news = feed.news(after_s)
        feed.watched.set()
        self._send("application/json", json.dumps(plain(news)))
        if news["ended"]:
            feed.told_of_end.set()

    def _send(self, kind: str, text: str) -> None:
        body = text.encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        with suppress(ConnectionError):  # The browser's tab was closed.
            super().handle()

    def log_message(self, *_: object) -> None:
        """The terminal is the flight's."""


class ViewServer(ThreadingHTTPServer):
    """On loopback only. Port 0 takes any free port."""

    feed: Feed

    def __init__(self, port: int = 0) -> None:
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise SetupError(
                f"cannot serve the view on port {port}: {error.strerror}; "
                "choose another with --view-port"
            ) from None
        self.url = f"http://{LOOPBACK}:{self.server_address[1]}/"
        self._serving = Thread(target=self.serve_forever, args=(0.1,), daemon=True)

    def follow(self, flight: Flight) -> None:
        """Again after each reboot."""
        self.feed = Feed(flight)
        if not self._serving.is_alive():
            self._serving.start()

    def close(self) -> None:
        """A browser that is watching is first given a moment to fetch the ending."""
        if self._serving.is_alive():
            self.feed.end()
            if self.feed.watched.is_set():
                self.feed.told_of_end.wait(_FAREWELL_S)
            self.shutdown()
        self.server_close()
