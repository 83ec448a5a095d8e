"""A campaign that has been checked and is ready to fly."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path

from airpath.ardupilot.firmware import (
    HOW_TO_GET_ARDUPILOT,
    Firmware,
    find_binary,
    inspect_firmware,
)
from airpath.campaign.cases import Cases
from airpath.campaign.job import Job, Order
from airpath.campaign.results import Manifest
from airpath.core.cells import located
from airpath.core.errors import InputError
from airpath.core.version import __version__
from airpath.flight.backends.choose import choose_backend
from airpath.flight.scenario import Scenario
from airpath.flight.setup import Setup


def versions() -> dict[str, str]:
    """What must be the same wherever and whenever a campaign's cases are flown."""
    return {"airpath": __version__, "jsbsim": version("jsbsim"), "numpy": version("numpy")}


class Plan:
    def __init__(self, path: Path, sitl: Path | str | None = None) -> None:
        self.cases = Cases(path)
        self.firmware: Firmware | None = None
        self.warnings: list[str] = []
        self._parcel, self._versions = Job(), versions()
        self._pilots: set[str] = set()
        self._limits: dict[str, set[str]] = {}
        self._digest = hashlib.sha256()
        self._check(sitl)

    def _check(self, sitl: Path | str | None) -> None:
        """Set the extremes up, so that a mistake shows now and not in the night."""
        path, file = self.cases.path, self.cases.file
        unused = dict.fromkeys(file.vary)
        for case in self.cases.extremes():
            with located(f"{path}, with {case.describe()}" if case.describe() else path):
                scenario = self.cases.scenario(case)
                choose_backend(Setup.of(scenario), sitl)
                table, _ = self._parcel.pack(scenario)
            self._choose_pilot(scenario, sitl)
            self._digest.update(json.dumps(table, sort_keys=True).encode())
            for name, bounds in scenario.requirements.items():
                self._limits.setdefault(name, set()).add(bounds.verdict(name, None).limit)
            unused = {key: None for key in unused if case.inputs[key] is None}
        for key in unused:
            raise InputError(
                f"{path}: vary: {key} is in no case's scenario; "
                "the entries of a list are numbered from 1, as in failures.1.strength"
            )
        spreads = [(key, s.model_dump(exclude_none=True)) for key, s in file.vary.items()]
        whole = [file.seed, file.seeds, list(file.variants), spreads]
        self._digest.update(json.dumps(whole, default=str).encode())
        if self.firmware is None and any(key.startswith("set.") for key in file.vary):
            self.warnings.append("the built-in pilot ignores most parameters, varied or not")

    def _choose_pilot(self, scenario: Scenario, sitl: Path | str | None) -> None:
        binary = None if scenario.autopilot == "builtin" else find_binary(sitl)
        if binary:
            self.firmware = self.firmware or inspect_firmware(binary)
            self._pilots.add(self.firmware.version or "ArduPilot")
            return
        self._pilots.add("the built-in pilot")
        if scenario.autopilot == "auto":
            self.warnings = [
                "the built-in pilot is flying, not ArduPilot, because no SITL binary was found; "
                f"to get ArduPilot, {HOW_TO_GET_ARDUPILOT}"
            ]

    def order(self, number: int) -> Order:
        scenario = self.cases.scenario(self.cases[number])
        table, files = self._parcel.pack(scenario)
        # Settled here, so that it does not depend on what a worker has installed.
        firmware = None if scenario.autopilot == "builtin" else self.firmware
        table["autopilot"] = "ardupilot" if firmware else "builtin"
        return Order(table, files, firmware, self._versions)

    def manifest(self) -> Manifest:
        """What a campaign's folder says of itself: enough to resume safely, and to report."""
        firmware = self.firmware
        return Manifest(
            name=self.cases.path.stem,
            cases=len(self.cases),
            digest=self._digest.hexdigest(),
            versions=self._versions,
            pilot=" and ".join(sorted(self._pilots)),
            firmware_sha256=firmware.sha256 if firmware else None,
            sitl=str(firmware.path) if firmware else None,
            variants=list(self.cases.variants),
            inputs={key: spread.describe() for key, spread in self.cases.file.vary.items()},
            requirements={
                name: min(limits) if len(limits) == 1 else "varies"
                for name, limits in self._limits.items()
            },
            warnings=self.warnings,
        )
