"""What DataFlash and telemetry logs have in common, once their messages have been picked out."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf, nan

import numpy as np

from airpath.core.errors import InputError
from airpath.logs import attitude, batteries, quaternions
from airpath.logs.air import density_kg_m3
from airpath.logs.kinematics import completed, named, specific_force_ned
from airpath.logs.outputs import (
    ROTORS_OFF_DUTY,
    forward_throttle,
    lift_motors,
    pitch_servo,
    read_outputs,
)
from airpath.logs.parameters import ParamHistory, cruises_on_lift_motors, is_tailsitter
from airpath.logs.records import Records
from airpath.logs.route import Listed, find_home, find_mission, track
from airpath.logs.series import (
    RATE_HZ,
    Array,
    Mask,
    Trace,
    first_known,
    longest_run,
    resample,
)
from airpath.logs.table import (
    ACCELERATIONS,
    ATTITUDE,
    RATES,
    VELOCITY,
    FlightLog,
    FullRate,
    Kind,
    Message,
    Monitor,
    Signals,
    Vehicle,
)
from airpath.params.kinds import vehicle_kind

_FIRMWARE = re.compile(r"(Ardu\w+|APM:\w+|AntennaTracker|Blimp) V\d")
# Beyond any aircraft, in every unit used here: only a damaged record gets this far.
_WILD = 1e5
# Home is set at arming, and logged just after it.
_HOME_LAG_S = 2.0
# ArduPilot's own guidance: position and height hold may suffer above this.
_ROUGH_M_S2 = 30.0


@dataclass(frozen=True)
class Options:
    batteries: Collection[int] = ()
    temperature_c: float | None = None


class Assembly:
    """A log being put together. A reader makes one, adds what its format holds, and finishes it."""

    def __init__(
        self,
        records: Records,
        history: ParamHistory,
        armed: Array,
        texts: Sequence[str],
        pwm_us: Mapping[int, Trace],
        vehicle: Vehicle | None = None,
    ) -> None:
        """`texts` may name the firmware. `vehicle` is what else the log says that it is."""
        self._records, self._history, self.time_s = records, history, records.time_s
        self._flight = longest_run(armed > 0.5)
        self._arming_s = float(self.time_s[self._flight.start])
        self.params = history.at(self._arming_s)
        self._firmware = next((text for text in texts if _FIRMWARE.match(text)), None)
        self.vehicle = self._vehicle(vehicle)
        self._outputs = read_outputs(pwm_us, self.params, self.vehicle == "copter")
        self._motors = lift_motors(self._outputs)
        self._duties = [resample(self.time_s, *motor.command) for motor in self._motors]
        self.columns = {"armed": armed, "throttle": forward_throttle(self.time_s, self._outputs)}
        self._full_rate = FullRate(outputs=self._outputs)

    def _vehicle(self, said: Vehicle | None) -> Vehicle | None:
        if self._firmware is None:
            if said is None and vehicle_kind(self.params).family == "copter":
                return "copter"
            return said or ("plane" if "TECS_CLMB_MAX" in self.params else None)
        if "Copter" in self._firmware:
            return "copter"
        if "Plane" in self._firmware:
            return "plane"
        self._records.warnings.append("the firmware is neither Plane nor Copter: it may be misread")
        return None

    def add(self, **columns: Array) -> None:
        """A column that is there already has only its holes filled."""
        for name, values in columns.items():
            sound = np.where(np.abs(values) < _WILD, values, nan)
            self.columns[name] = first_known(self.columns.get(name, sound), sound)

    def _vectors(self, names: Sequence[str]) -> Array:
        return np.transpose([self.columns.get(name, nan * self.time_s) for name in names])

    def rotors_turning(self) -> Mask | None:
        """By the outputs; None if they do not show whether the aircraft is on its rotors."""
        if not self._duties or cruises_on_lift_motors(self.params):
            return None
        return np.asarray(np.max(self._duties, axis=0) > ROTORS_OFF_DUTY)

    def add_imu(self, rates_deg_s: Trace | None, accel_m_s2: Trace | None) -> None:
        """In the board's axes."""
        for names, sensor in ((RATES, rates_deg_s), (ACCELERATIONS, accel_m_s2)):
            if sensor is not None:
                sensor = attitude.in_body_axes(sensor, self._history)
                self.add(**named(names, sensor.resampled(self.time_s)))
                if names == RATES:
                    self._full_rate = replace(self._full_rate, rates_deg_s=sensor)

    def add_attitude(
        self, shown_deg: Trace, board: Trace | None, hovering: Mask, less_deg: float = 0.0
    ) -> Mask:
        """Returns when `shown_deg`, the logged angles, were the VTOL view.

        `board` is the estimator's quaternion. `hovering` is the reader's best guess at VTOL flight.
        `less_deg` is what had been taken off the pitch outside it. Add the IMU and velocity first.
        """
        time_s, logged_s = self.time_s, shown_deg.time_s
        level = Trace(logged_s, shown_deg.values + np.array([0.0, less_deg, 0.0]))
        found = attitude.from_angles(level, self._history)
        if attitude.view_pitch_deg(self.params) and board is not None:
            logged_s, found = board.time_s, attitude.from_board(board, self._history)
        elif hovering.any() or is_tailsitter(self.params):
            upright = attitude.from_view(shown_deg, self.params)
            rows = np.searchsorted(time_s[:-1], logged_s - 0.05)
            in_view = hovering[rows]
            if is_tailsitter(self.params):
                felt = self._vectors(ACCELERATIONS)[rows]
                path = specific_force_ned(*self._vectors(VELOCITY).T)[rows]
                better = attitude.misfit(found, felt, path) - attitude.misfit(upright, felt, path)
                in_view = attitude.tailsitter_view(
                    shown_deg, first_known(better, np.where(in_view, 1.0, -1.0))
                )
                hovering = resample(time_s, logged_s, in_view.astype(float)) > 0.5
            found = np.where(in_view[:, None], upright, found)
        self.columns |= named(ATTITUDE, quaternions.resampled(time_s, logged_s, found))
        return hovering

    def add_full_rate(
        self, rpm: Mapping[int, Trace], commands: Mapping[str, Trace], vibration: Trace | None
    ) -> None:
        # SITL's ESCs, and some real ones, report a steady zero.
        rpm = {number: trace for number, trace in rpm.items() if (trace.values > 0).any()}
        self._full_rate = replace(
            self._full_rate, rpm=rpm, commands=commands, vibration_m_s2=vibration
        )
        if vibration is not None:
            worst = vibration.resampled(self.time_s)[self._flight].max(axis=1)
            if (share := float(np.mean(worst > _ROUGH_M_S2))) > 0.05:
                self._records.warnings.append(
                    f"vibration is above {_ROUGH_M_S2:g} m/s2 for {share:.0%} of the flight, "
                    "which can spoil the logged attitude and climb rate"
                )

    def finish(
        self,
        kind: Kind,
        options: Options,
        *,
        pressure_pa: Array,
        monitors: Sequence[Monitor],
        homes: Trace | None,
        places: Trace | None,
        lists: Sequence[Listed],
        messages: Sequence[Message],
        simulator_record: str | None,
        has_pitot: bool | None,
    ) -> FlightLog:
        """`places` holds the aircraft's latitude and longitude, and the elevation of home."""
        records, time_s, columns = self._records, self.time_s, self.columns
        try:
            monitors, notes = batteries.choose_monitors(monitors, self.params, options.batteries)
        except InputError as error:
            raise InputError(f"{records.path}: {error}") from None
        self.add(**batteries.total(monitors))
        servo = pitch_servo(time_s, self._outputs, self.params)
        if servo:
            self.add(elevon_us=servo[0])
        # The lift throttle is only logged while the rotors carry weight.
        turning = self.rotors_turning()
        lifting = columns["hover_throttle"] > 0 if turning is None else turning
        columns["rotors_on"] = np.where(np.isfinite(columns["height_m"]) | lifting, lifting, nan)
        columns["density_kg_m3"] = density_kg_m3(pressure_pa, options.temperature_c)
        columns["in_gap"] = records.gaps.astype(float)

        parked = self._vectors(ATTITUDE)[min(self._flight.start + RATE_HZ, len(time_s) - 1)]
        sources = [trace for trace in (homes, places) if trace is not None]
        home = find_home(
            sources, self._arming_s + _HOME_LAG_S, float(quaternions.heading_deg(parked))
        )
        if home and places is not None:
            columns |= track(time_s, places, home)
        until_s = time_s[self._flight.stop] if self._flight.stop < len(time_s) else inf
        mission, doubts = find_mission(lists, until_s, home)
        simulated, origin = _origin(simulator_record, self.params)
        return FlightLog(
            path=records.path,
            kind=kind,
            signals=Signals.of(time_s, completed(time_s, columns)),
            simulated=simulated,
            origin=origin,
            firmware=self._firmware,
            params=self._history.last,
            messages=messages,
            rotor_duties=self._duties,
            elevon_reversed=servo[1] if servo else None,
            has_pitot=has_pitot,
            warnings=[*records.warnings, *notes, *doubts],
            vehicle=self.vehicle,
            rotor_rpm=self._rotor_rpm(),
            monitors=monitors,
            arming_s=self._arming_s,
            param_changes=self._history.changes,
            home=home,
            mission=mission,
            full_rate=self._full_rate,
        )

    def _rotor_rpm(self) -> list[Array]:
        traces = [self._full_rate.rpm.get(motor.channel.number) for motor in self._motors]
        if all(trace is None for trace in traces):
            return []
        return [nan * self.time_s if t is None else resample(self.time_s, *t) for t in traces]


def _origin(simulator_record: str | None, params: Mapping[str, float]) -> tuple[bool, str]:
    if simulator_record:
        return True, f"it has {simulator_record} messages, which only SITL writes"
    if any(name.startswith("SIM_") for name in params):
        return True, "it has SIM_ parameters, which only SITL has"
    return False, "it has none of SITL's messages or parameters"
