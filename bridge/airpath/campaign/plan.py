"""A campaign that has been checked and is ready to fly."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path

from airpath.ardupilot.firmware import Firmware, inspect_firmware
from airpath.ardupilot.scripts import Scripts
from airpath.campaign import binaries
from airpath.campaign.cases import Case, Cases
from airpath.campaign.folder import Binary, Manifest
from airpath.campaign.inputs import InputFiles
from airpath.campaign.job import Job
from airpath.core.cells import located
from airpath.core.errors import InputError
from airpath.core.version import __version__
from airpath.flight.backends.choose import NO_SITL_FOUND, choose_backend
from airpath.flight.scenario import Scenario
from airpath.flight.setup import Setup


def versions() -> dict[str, str]:
    """What a flight's exact numbers depend on, apart from the firmware."""
    return {"airpath": __version__, "jsbsim": version("jsbsim"), "numpy": version("numpy")}


class Plan:
    def __init__(
        self, path: Path, sitl: binaries.Sitl = None, scripts: Scripts | None = None
    ) -> None:
        self._scripts = dict(scripts or {})
        given = binaries.by_name(sitl)
        self.cases = Cases(path, [name for name in given if name != binaries.UNNAMED])
        self.firmware: dict[str, Firmware] = {}
        """By variant, for those that ArduPilot flies."""
        self.warnings: list[str] = []
        self._inputs, self._versions = InputFiles(), versions()
        self._pilots: dict[str, None] = {}
        self._limits: dict[str, set[str]] = {}
        self._digest = hashlib.sha256()
        for name, content in self._scripts.items():
            self._digest.update(name.encode() + hashlib.sha256(content).digest())
        extremes = []
        for case in self.cases.extremes():
            with located(self._place(case)):
                extremes.append((case, self.cases.scenario(case)))
        self._find_firmware(extremes, given)
        self._check(extremes)

    def _place(self, case: Case) -> str:
        return ", with ".join(filter(None, [str(self.cases.path), case.describe()]))

    def _find_firmware(
        self, extremes: list[tuple[Case, Scenario]], given: dict[str, Path | str]
    ) -> None:
        wanted = {case.variant for case, scenario in extremes if scenario.autopilot != "builtin"}
        with located(self.cases.path):
            for variant, name in self.cases.binaries.items():
                if variant not in wanted and (name or (variant and variant in given)):
                    raise InputError(
                        f'variant {variant} has a binary, but its autopilot is "builtin"'
                    )
            chosen = {v: name for v, name in self.cases.binaries.items() if v in wanted}
            paths = binaries.assign(chosen, given)
        self.firmware = {variant: inspect_firmware(path) for variant, path in paths.items() if path}

    def _check(self, extremes: list[tuple[Case, Scenario]]) -> None:
        """Set the extremes up, so that a mistake shows now and not in the night."""
        path, file = self.cases.path, self.cases.file
        unused = dict.fromkeys(file.vary)
        for case, scenario in extremes:
            firmware = self._firmware_of(case, scenario)
            with located(self._place(case)):
                setup = Setup.of(scenario, self._scripts)
                choose_backend(setup, firmware.path if firmware else None)
                setup.refuse_unflyable()
                table, _ = self._inputs.pack(scenario)
            self._note_pilot(scenario, firmware)
            self._digest.update(json.dumps(table, sort_keys=True).encode())
            for name, bounds in scenario.requirements.items():
                self._limits.setdefault(name, set()).add(bounds.verdict(name, None).limit)
            unused = {key: None for key in unused if case.inputs[key] is None}
        for key in unused:
            raise InputError(
                f"{path}: vary: {key} is in no case's scenario; "
                "the entries of a list are numbered from 1, as in failures.1.strength"
            )
        varied = [(key, how.model_dump(exclude_none=True)) for key, how in file.vary.items()]
        whole = [file.seed, file.seeds, list(file.variants), varied]
        self._digest.update(json.dumps(whole, default=str).encode())
        if not self.firmware and any(key.startswith("set.") for key in file.vary):
            self.warnings.append("the built-in pilot ignores most parameters, varied or not")

    def _firmware_of(self, case: Case, scenario: Scenario) -> Firmware | None:
        return None if scenario.autopilot == "builtin" else self.firmware.get(case.variant)

    def _note_pilot(self, scenario: Scenario, firmware: Firmware | None) -> None:
        self._pilots[(firmware.version or "ArduPilot") if firmware else "the built-in pilot"] = None
        if not firmware and scenario.autopilot == "auto":
            self.warnings = [NO_SITL_FOUND]

    def job(self, number: int) -> Job:
        case = self.cases[number]
        scenario = self.cases.scenario(case)
        table, files = self._inputs.pack(scenario)
        # Settled here, so that it does not depend on what a worker has installed.
        firmware = self._firmware_of(case, scenario)
        table["autopilot"] = "ardupilot" if firmware else "builtin"
        return Job(table, files, firmware, self._versions, self._scripts)

    def manifest(self) -> Manifest:
        return Manifest(
            name=self.cases.path.stem,
            cases=len(self.cases),
            digest=self._digest.hexdigest(),
            simulators=[self._versions],
            pilot=" and ".join(sorted(self._pilots)),
            firmware={
                variant: Binary(version=found.version, sha256=found.sha256, path=str(found.path))
                for variant, found in self.firmware.items()
            },
            variants=list(self.cases.variants),
            inputs={key: how.describe() for key, how in self.cases.file.vary.items()},
            requirements={
                name: min(limits) if len(limits) == 1 else "varies"
                for name, limits in self._limits.items()
            },
            warnings=self.warnings,
        )
