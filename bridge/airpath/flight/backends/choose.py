"""Which autopilot and which physics fly a scenario."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from airpath.aircraft.imported import ImportedModel
from airpath.ardupilot.firmware import HOW_TO_GET_ARDUPILOT, find_binary, inspect_firmware
from airpath.core.errors import InputError, SetupError
from airpath.flight.backends.base import Backend
from airpath.flight.backends.builtin import BuiltinBackend
from airpath.flight.setup import Setup

NO_SITL_FOUND = (
    "the built-in pilot is flying, not ArduPilot, because no SITL binary was found; "
    f"to get ArduPilot, {HOW_TO_GET_ARDUPILOT}"
)


def choose_backend(setup: Setup, sitl: Path | str | None) -> Callable[[Path], Backend]:
    """What starts the back end in a run folder. Asking for ArduPilot never falls back."""
    scenario = setup.scenario
    binary = None if scenario.autopilot == "builtin" else find_binary(sitl)
    if binary is None:
        backend = _builtin(setup)
        return lambda _: backend
    firmware = inspect_firmware(binary)
    # Imported here so that the built-in pilot does not wait for pymavlink.
    from airpath.flight.backends.lockstep import LockstepBackend
    from airpath.flight.backends.native import prepare_native
    from airpath.flight.backends.stock import prepare_stock

    if scenario.physics == "native":
        return prepare_native(setup, firmware)
    if scenario.physics == "stock":
        return prepare_stock(setup, firmware)
    return partial(LockstepBackend, setup, firmware)


def _builtin(setup: Setup) -> Backend:
    scenario = setup.scenario
    needs = None
    if scenario.autopilot == "ardupilot":
        needs = "--autopilot ardupilot"
    elif scenario.physics != "jsbsim":
        needs = f"{scenario.physics} physics"
    elif setup.scripts:
        needs = "a Lua script"
    elif kinds := [failure.kind for failure in scenario.failures if failure.needs_ardupilot]:
        needs = f"a {kinds[0]} failure"
    elif scenario.dock and (scenario.dock.beacon or scenario.dock.gps_error_m):
        needs = "a dock's beacon or GPS error"
    elif isinstance(setup.model, ImportedModel):
        needs = "a JSBSim model"
    elif kind := setup.model.uncommon_kind:
        needs = f"a {kind}"
    if needs and scenario.autopilot == "builtin":
        raise InputError(f"{needs} needs ArduPilot; the built-in pilot cannot fly it")
    if needs:
        raise SetupError(f"{needs} needs an ArduPilot SITL binary: {HOW_TO_GET_ARDUPILOT}")
    backend = BuiltinBackend(setup)
    if scenario.autopilot == "auto":
        backend.warnings = [NO_SITL_FOUND, *backend.warnings]
    return backend
