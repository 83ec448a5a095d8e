"""The files that a campaign's scenarios name, packed to travel with each job."""

import hashlib
from collections.abc import Callable, Hashable
from pathlib import Path, PurePosixPath
from typing import Any

import tomlkit

from airpath.aircraft.load import load_any_aircraft
from airpath.core.errors import InputError
from airpath.flight.scenario import Scenario
from airpath.flight.setup import Setup
from airpath.terrain.stored import STORED_NAME, stored_bytes

MAX_INPUT_BYTES = 128 * 2**20


class InputFiles:
    """Each is read once, so that editing one does not change a running campaign."""

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}
        self._names: dict[Hashable, str] = {}
        self._needs: dict[str, list[str]] = {}

    def pack(self, scenario: Scenario) -> tuple[dict[str, Any], dict[str, bytes]]:
        """The scenario's table with each file's name made relative, and those files."""
        used: list[str] = []

        def take(path: Path | str, add: Callable[[Path], str] = self._add_file) -> str:
            name = add(Path(path))
            used.extend([name, *self._needs.get(name, ())])
            return name

        moved = scenario.model_copy(
            update={
                "aircraft": take(scenario.aircraft, self._add_aircraft),
                "mission": scenario.mission and take(scenario.mission),
                "params": tuple(map(take, scenario.params)),
                "wind": scenario.wind.with_files(lambda path: Path(take(path))),
            }
        )
        if scenario.terrain:
            used.append(name := self._add_terrain(scenario))
            moved = moved.model_copy(update={"terrain": (name,)})
        table = moved.model_dump(mode="json", exclude_unset=True)
        return table, {name: self._files[name] for name in used}

    def _add_file(self, path: Path) -> str:
        return self._names.get(path) or self._keep(path, path.name, path.read_bytes())

    def _add_aircraft(self, path: Path) -> str:
        """With what it extends and its data files worked in, only parameter files remain."""
        if path not in self._names:
            aircraft = load_any_aircraft(path).model_dump(mode="json", exclude_none=True)
            params = [self._add_file(Path(name)) for name in aircraft["autopilot"]["params"]]
            aircraft["autopilot"]["params"] = [f"../{name}" for name in params]
            text = tomlkit.dumps(aircraft)
            self._needs[self._keep(path, f"{path.stem}.toml", text.encode())] = params
        return self._names[path]

    def _add_terrain(self, scenario: Scenario) -> str:
        """Only the part around the mission, as a run folder keeps it."""
        key = (scenario.terrain, scenario.terrain_margin_m, scenario.mission, scenario.home)
        if key not in self._names:
            ground = Setup.of(scenario).terrain
            assert ground and ground.grid
            self._keep(key, STORED_NAME, stored_bytes(ground.grid))
        return self._names[key]

    def _keep(self, path: Hashable, name: str, content: bytes) -> str:
        # Named by content, so that a scenario's table changes whenever one of its files does.
        name = str(PurePosixPath(hashlib.sha256(content).hexdigest()[:16], name))
        self._names[path], self._files[name] = name, content
        if sum(map(len, self._files.values())) > MAX_INPUT_BYTES:
            raise InputError(f"the input files are over the limit of {MAX_INPUT_BYTES >> 20} MB")
        return name
