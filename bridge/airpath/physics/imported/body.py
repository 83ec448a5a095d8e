"""A user's model in flight, on its own wheels."""

from math import ceil, degrees, hypot

from airpath.aircraft.imported import ImportedModel, needs_own_model
from airpath.core.errors import FlightError
from airpath.core.frames import ZERO, Vec3
from airpath.core.geo import Home
from airpath.core.units import GRAVITY_M_S2, POUND_FORCE_N, POUND_KG
from airpath.physics.body import Body
from airpath.physics.imported.load import abandon, jsbsim_errors, load, part_inputs
from airpath.run.truth import Truth

_WARM_UP_S = 5
_FUEL = "propulsion/total-fuel-lbs"
# Where most models keep their surfaces' angles, and the signs that make them the truth's.
_ANGLES = {
    "elevon_deg": ("fcs/elevator-pos-rad", -1),
    "aileron_deg": ("fcs/left-aileron-pos-rad", 1),
}


class ImportedBody(Body):
    # At the CG, wherever the model's eye point is and however its fuel burns.
    accelerometer = tuple(
        (f"accelerations/N{axis}", sign * GRAVITY_M_S2)
        for axis, sign in (("x", 1), ("y", 1), ("z", -1))
    )

    def __init__(self, model: ImportedModel, home: Home, rate_hz: int) -> None:
        self._model, spec = model, model.jsbsim
        self._steps = range(ceil(model.least_rate_hz / rate_hz))
        rate_hz *= len(self._steps)
        with jsbsim_errors(spec):
            fdm = load(spec, home, rate_hz, model)
            super().__init__(fdm, home, model.parked_height_m, part_inputs(model))
            self.place()
            if any(part.name in (spec.outputs or ()) for part in model.propulsors):
                self._start_engines(rate_hz)
        self.run = self._run
        text = "".join(spec.files.values())
        self._angles = {column: found for column, found in _ANGLES.items() if found[0] in text}
        # A glider has neither property.
        self._has_engines = bool(fdm.get_propulsion().get_num_engines())
        self._has_fuel = self._has_engines and fdm[_FUEL] > 0
        self.strike: str | None = None
        """How a part that is not a wheel hit the ground, once one has."""

    def _start_engines(self, rate_hz: int) -> None:
        """JSBSim starts them at full power, so it is held down until they idle."""
        fdm = self._fdm
        fdm.get_propulsion().init_running(-1)
        fdm["forces/hold-down"] = 1
        for _ in range(_WARM_UP_S * rate_hz):
            fdm.run()
        fdm["forces/hold-down"] = 0

    def _run(self) -> None:
        """JSBSim finds some of a model's faults only when it first comes to them."""
        try:
            for _ in self._steps:
                self._fdm.run()
        except RuntimeError as error:
            raise FlightError(f"JSBSim stopped: {abandon(error, self._fdm)}") from None

    def place(
        self,
        height_m: float = 0.0,
        attitude_rad: Vec3 = ZERO,
        velocity_body_m_s: Vec3 = ZERO,
        rates_rad_s: Vec3 = ZERO,
    ) -> None:
        if not height_m:
            attitude_rad = (
                self._model.resting_roll_rad,
                self._model.resting_pitch_rad,
                attitude_rad[2],
            )
        super().place(height_m, attitude_rad, velocity_body_m_s, rates_rad_s)

    def change_mass(self, dropped_kg: float, cg_aft_m: float) -> None:
        raise needs_own_model(self._model.name, "a payload or cg failure")

    def completed(self, truth: Truth) -> Truth:
        """The core's truth, with what only the model knows."""
        fdm, speed_m_s = self._fdm, hypot(truth.v_north_m_s, truth.v_east_m_s)
        if truth.on_ground and speed_m_s > self._model.jsbsim.crash_strike_m_s and not self.strike:
            for name, is_down in self._model.strike_points:
                if fdm[is_down]:
                    self.strike = f"struck the ground with {name} at {speed_m_s:.1f} m/s"
        fuel = {"fuel.mass_kg": fdm[_FUEL] * POUND_KG} if self._has_fuel else {}
        thrust_n = fdm["forces/fbx-prop-lbs"] * POUND_FORCE_N if self._has_engines else 0.0
        return truth._replace(
            pusher_thrust_n=truth.pusher_thrust_n + thrust_n,
            parts={**truth.parts, **fuel},
            **{column: sign * degrees(fdm[name]) for column, (name, sign) in self._angles.items()},
        )
