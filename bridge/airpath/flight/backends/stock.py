"""Real ArduPilot flying one of its own built-in models, watched over MAVLink.

Unpatched SITL cannot wait for Airpath, so it runs in short bursts and is paused in between. Inputs
reach it at no fixed frame, and a flight does not repeat exactly.
"""

import os
import re
import signal
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from math import cos, nan, radians, sin, sqrt
from pathlib import Path
from typing import NamedTuple

from airpath.ardupilot.export_native import MODEL_FILE, format_model, wind_params
from airpath.ardupilot.export_stock import StockModel, stock_model
from airpath.ardupilot.firmware import Firmware
from airpath.ardupilot.link import POLL_S
from airpath.ardupilot.process import SitlProcess
from airpath.ardupilot.station import Message, Station
from airpath.core.atmosphere import density_ratio
from airpath.core.errors import AirpathError, InputError, SetupError
from airpath.core.files import write_text
from airpath.core.frames import Vec3
from airpath.flight.backends.base import Backend
from airpath.flight.backends.sitl import SitlBackend
from airpath.flight.route import cruise_height_m
from airpath.flight.setup import Setup
from airpath.params import format_params
from airpath.physics.airframe import Airframe
from airpath.physics.keys import model_keys
from airpath.physics.truth import TruthReader
from airpath.run.truth import TICK_HZ, Phase, Truth
from airpath.wind import WindSpec

# The bundled aircraft that stands for ArduPilot's own model, which is then flown unmodified.
OWN_QUADPLANE = "sitl-quadplane"
# A key that SIM_Plane reads and the native plugin does not, so a patch cannot pass for 4.8.
_PLANE_KEY = b"CGOffset"
_STREAMS_HZ = {"SIM_STATE": TICK_HZ, "SERVO_OUTPUT_RAW": TICK_HZ, "VFR_HUD": 5, "BATTERY_STATUS": 5}
# SITL's log thread writes one block a millisecond, and drops records once it is far behind. Short
# bursts with a rest between give it a turn for each block that the flight fills.
_BURST_S = 0.0004
_REST_S = 0.0006
# The cap bounds how far SITL runs ahead on a busy machine.
_SPEEDUP = 60
_PARKED_HEIGHT_M = 0.1
_UNKNOWN = re.compile("^pitot_|thrust_n$")


def prepare_stock(setup: Setup, firmware: Firmware) -> Callable[[Path], Backend]:
    """Refuse what stock SITL cannot fly, before a run folder is made."""
    if kinds := sorted({f.kind for f in setup.scenario.failures if not f.needs_ardupilot}):
        raise InputError(
            f"stock physics cannot fly a {' or '.join(kinds)} failure; "
            "use --physics jsbsim, or a param failure such as SIM_ENGINE_FAIL"
        )
    if setup.model.name != OWN_QUADPLANE and _PLANE_KEY not in firmware.path.read_bytes():
        raise SetupError(
            f"{firmware.version or firmware.path} cannot read a plane's coefficients, so it cannot "
            f"fly {setup.model.name} on stock physics: use 4.8, or fly ArduPilot's own model with "
            f"the aircraft {OWN_QUADPLANE}"
        )
    return partial(StockBackend, setup, firmware, stock=stock_for(setup, firmware.airspeed_is_true))


def stock_for(setup: Setup, airspeed_is_true: bool = True) -> StockModel:
    """The aircraft, suited to the mission's cruise altitude, with its wind and charge."""
    scenario, height_m = setup.scenario, cruise_height_m(setup.mission, setup.home)
    wind = _wind_params(scenario.wind, max(height_m, 1.0))
    if setup.model.name == OWN_QUADPLANE:
        wiring = replace(setup.wiring, airspeed_gain=1.0)
        stock = StockModel("quadplane", {}, setup.params, wiring, [])
    else:
        altitude_m = setup.home.alt_m + height_m
        stock = stock_model(setup.model, setup.params, setup.wiring, altitude_m, airspeed_is_true)
    params = {**wind, "SIM_RATE_HZ": scenario.rate_hz, **stock.params}
    if scenario.charge < 1:
        params["SIM_BATT_VOLTAGE"] = setup.model.battery.resting_v.at(scenario.charge)
    return replace(stock, params=params)


def _wind_params(wind: WindSpec, cruise_m: float) -> dict[str, float]:
    """A logarithmic profile becomes SITL's square-root one, equal at the cruise height."""
    if beyond := wind.beyond_single_point_dryden() + (["turbulence"] if wind.turbulence else []):
        raise InputError(
            f"stock physics cannot fly {' or '.join(beyond)}: it has a mean wind alone. "
            "Use --physics jsbsim"
        )
    if not (wind.speed_m_s or wind.up_m_s):
        return {}
    if wind.profile == "uniform":
        return wind_params(wind)
    aloft = wind.model_copy(update={"speed_m_s": wind.speed_m_s * wind.shear(cruise_m)})
    return wind_params(aloft) | {"SIM_WIND_T": 0, "SIM_WIND_T_ALT": cruise_m}


class _Sample(NamedTuple):
    time_s: float
    pwm: list[int]
    body: tuple[float, ...]
    """As `Airframe.set_body` takes it."""
    wind: Vec3
    """Its speed, where it comes from, and its upward speed."""
    channels: dict[str, float]
    """Those that SITL reports."""


class StockBackend(SitlBackend):
    reads_sim_wind = True

    def __init__(self, setup: Setup, firmware: Firmware, run_dir: Path, stock: StockModel) -> None:
        super().__init__("stock", setup, firmware, run_dir)
        # The core flies nothing here. It describes SITL's outputs and motion as it does its own.
        self.model = setup.model
        self._airframe = Airframe(model_keys(self.model, stock.wiring), TICK_HZ)
        self._reader = TruthReader(self.model, stock.wiring, self._airframe.channel_names)
        self._unknown = {
            name: nan for name in self._airframe.channel_names if _UNKNOWN.search(name)
        }
        self._home, self._start_charge = setup.home, setup.scenario.charge
        self.warnings = [
            "stock SITL has its own propeller, battery and wind profile, so throttle and current "
            "differ from the prediction, and the flight does not repeat exactly"
        ]
        self._hash = sha256()
        self._ticks = self._clock_us = 0
        self._samples: deque[_Sample] = deque()
        with self.stack:
            if stock.keys:
                write_text(run_dir / MODEL_FILE, format_model(stock.keys))
            station = self.stack.enter_context(closing(Station()))
            process = SitlProcess(
                firmware.path,
                self.folder,
                f"{stock.frame}:../{MODEL_FILE}" if stock.keys else stock.frame,
                setup.home,
                format_params(stock.params),
                station.port,
                ("--speedup", str(_SPEEDUP)),
            )
            self.stack.callback(process.stop)
            self.attach(process, station)
            station.watchers.append(self._note)
            self.stack = self.stack.pop_all()

    def advance(self, phase: Phase) -> Truth:
        self._ticks += 1
        sample, airframe = self._sample_at(self._ticks / TICK_HZ), self._airframe
        self.process.has_flown = True
        airframe.obey({"wind": {"wind_at_20ft": sample.wind}})
        airframe.set_pwm(sample.pwm)
        airframe.drive()
        airframe.set_body(*sample.body)
        airframe.sense()
        truth = self._reader(
            self._reader.named(airframe.channels()) | self._unknown | sample.channels
        )
        self.crash = self._reader.crash
        self._hash.update(repr(truth).encode())
        return truth

    def _sample_at(self, time_s: float) -> _Sample:
        """The nearest sample, or the next one after a gap."""
        samples, silent_s = self._samples, 0.0
        while not samples or samples[0].time_s < time_s - 0.5 / TICK_HZ:
            if samples:
                samples.popleft()
                continue
            self._run_burst()
            if (silent_s := silent_s + _BURST_S + _REST_S) >= POLL_S:
                self.process.check(self._ticks, "its ground station")
                silent_s = 0.0
        return samples[0]

    def _run_burst(self) -> None:
        with suppress(ProcessLookupError):  # Its death is reported by `check`, with the cause.
            os.kill(self.process.pid, signal.SIGCONT)
            time.sleep(_BURST_S)
            os.kill(self.process.pid, signal.SIGSTOP)
        time.sleep(_REST_S)
        self.listen()

    def _note(self, message: Message) -> None:
        kind = message.get_type()
        missing = _STREAMS_HZ.keys() - self.station.latest.keys()
        if kind == "HEARTBEAT" and not self._clock_us:
            for name, rate_hz in _STREAMS_HZ.items():
                self.station.stream(name, rate_hz)
        elif kind == "SERVO_OUTPUT_RAW" and not message.port and not missing:
            # Its clock has 32 bits, and wraps after 71 minutes.
            self._clock_us += (message.time_usec - self._clock_us) % 2**32
            pwm = [getattr(message, f"servo{number}_raw") for number in range(1, 17)]
            self._samples.append(self._sample(pwm))

    def _sample(self, pwm: list[int]) -> _Sample:
        latest, battery = self.station.latest, self.model.battery
        sim, pack = latest["SIM_STATE"], latest["BATTERY_STATUS"]
        north_m, east_m = self._home.to_north_east(sim.lat_int / 1e7, sim.lon_int / 1e7)
        height_m = sim.alt - self._home.alt_m - _PARKED_HEIGHT_M
        # SITL gives its altitude to a centimetre. Pressed in, the core's feet feel the ground too.
        on_ground = height_m < 0.03
        body = (
            *(sim.xgyro, sim.ygyro, sim.zgyro, sim.xacc, sim.yacc, sim.zacc),
            *(north_m, east_m, 0.1 if on_ground else -height_m),
            *(sim.roll, sim.pitch, sim.yaw, sim.vn, sim.ve, sim.vd, density_ratio(sim.alt)),
        )
        voltage_v, current_a = pack.voltages[0] / 1000, pack.current_battery / 100
        used = pack.current_consumed / 1000 / battery.capacity_ah
        channels = {
            "height_m": height_m,
            "height_agl_m": height_m,
            "on_ground": float(on_ground),
            "pitot_m_s": latest["VFR_HUD"].airspeed,
            "voltage_v": voltage_v,
            "current_a": current_a,
            "charge": max(self._start_charge - used, 0.0),
            "resting_v": voltage_v + current_a * battery.resistance_ohm,
        }
        return _Sample(self._clock_us / 1e6, pwm, body, self._wind(height_m), channels)

    def _wind(self, height_m: float) -> Vec3:
        """SITL does not report its wind, so this follows its parameters."""
        speed_m_s, from_deg, rise_deg, profile, top_m, per_m = (
            self.station.params.get(f"SIM_WIND_{name}", 0.0)
            for name in ("SPD", "DIR", "DIR_Z", "T", "T_ALT", "T_COEF")
        )
        if profile == 0 and height_m < top_m and top_m > 0:
            speed_m_s *= sqrt(max(height_m, 0.0) / top_m)
        elif profile == 2:
            speed_m_s = max(speed_m_s + (height_m - top_m) * per_m, 0.0)
        return speed_m_s * cos(radians(rise_deg)), from_deg, speed_m_s * sin(radians(rise_deg))

    def fingerprint(self) -> str:
        return self._hash.hexdigest()

    def close(self) -> None:
        with self.stack, suppress(AirpathError):
            if self.process.has_flown:
                self.finish_log(self._run_burst)
