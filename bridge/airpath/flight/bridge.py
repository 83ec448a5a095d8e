"""The physics alone, served to a SITL that somebody else starts."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from airpath.ardupilot.firmware import find_binary, inspect_firmware
from airpath.ardupilot.link import LOOPBACK, JsonLink, Restarted
from airpath.ardupilot.lockstep import PITOT_COVERED_S
from airpath.core.errors import FlightError
from airpath.core.files import read_text, write_new_text
from airpath.core.phases import PhaseTracker
from airpath.flight.setup import Setup
from airpath.flight.vehicles import vehicle_of
from airpath.params import format_params
from airpath.physics.truth import NO_GROUND
from airpath.run.truth import TICK_HZ

DEFAULT_PORT = 9002


def write_sitl_params(setup: Setup, path: Path) -> None:
    """The parameters that `fly` would give SITL. A file that holds anything else is left alone."""
    text = format_params({**setup.params, "SIM_RATE_HZ": setup.scenario.rate_hz})
    if not (path.is_file() and read_text(path) == text):
        write_new_text(path, text)


def serve(
    setup: Setup,
    say: Callable[[str], None],
    address: str = LOOPBACK,
    port: int = DEFAULT_PORT,
    sitl: Path | None = None,
) -> None:
    """Answer servo packets until interrupted. Each new SITL gets a fresh aircraft."""
    binary = find_binary(sitl) if sitl else None
    airspeed_is_true = inspect_firmware(binary).airspeed_is_true if binary else True
    with closing(JsonLink(lambda: None, address, port, allow_restart=True)) as link:
        while True:
            with suppress(Restarted):
                _serve_one(setup, link, airspeed_is_true, say, f"{address}:{link.port}")
            say("SITL restarted: the aircraft is back at home")


def _serve_one(
    setup: Setup, link: JsonLink, airspeed_is_true: bool, say: Callable[[str], None], where: str
) -> None:
    physics = setup.new_physics()
    physics.serve_sitl(airspeed_is_true, PITOT_COVERED_S)
    needs_phase = any(gust.at_phase for gust in setup.scenario.wind.gusts)
    vehicle = vehicle_of(setup.model)
    phases = PhaseTracker(vehicle.hovers)
    # Otherwise the truth serves only to tell of a crash.
    frames = physics.rate_hz // (TICK_HZ if needs_phase else 5)
    say(f"{setup.model.name} is waiting for SITL on UDP {where}")
    link.receive()
    say("SITL connected")
    crash_told = False
    while True:
        link.serve(physics, frames)
        truth = physics.truth()
        if needs_phase:
            physics.obey({"phase": phases.step(vehicle.support(truth, None))})
        if physics.crash == NO_GROUND and setup.terrain:
            raise FlightError(setup.terrain.why_unknown(truth.north_m, truth.east_m))
        if physics.crash and not crash_told:
            crash_told = True
            say(f"crashed: {physics.crash} at {truth.time_s:.1f} s")
