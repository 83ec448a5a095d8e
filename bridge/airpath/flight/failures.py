"""Failures, and when they strike."""

import operator
import re
from collections.abc import Callable, Mapping
from math import degrees
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from airpath.aircraft import Model
from airpath.core.errors import InputError, did_you_mean
from airpath.core.phases import Phase
from airpath.core.spec import Fraction, NonNegative, Positive, Spec
from airpath.run.truth import CHANNELS, Truth

_CONDITION = re.compile(r"\s*(\w+)\s*(<=|>=|<|>)\s*([-+]?(?:\d+(?:\.\d*)?|\.\d+))\s*", re.ASCII)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# The settings that each kind takes, and those of them that it cannot do without.
_SETTINGS: dict[str, tuple[set[str], set[str]]] = {
    "rotor": ({"target", "strength"}, {"target"}),
    "chipped_propeller": ({"target", "strength", "vibration_scale"}, {"target"}),
    "pusher": ({"target"}, set()),
    "servo_stuck": ({"target", "angle_deg"}, {"target"}),
    "servo_floating": ({"target"}, {"target"}),
    "pitot_blocked": ({"reading_m_s"}, set()),
    "pack": ({"charge", "capacity_scale", "resistance_scale"}, set()),
    "payload": ({"mass_kg", "cg_aft_m"}, {"mass_kg"}),
    "cg": ({"cg_aft_m"}, {"cg_aft_m"}),
    "param": ({"name", "value"}, {"name", "value"}),
    "gcs_link": ({"duration_s"}, set()),
}
_TIMING = {"kind", "after_s", "phase", "when", "delay_s"}


def parse_condition(text: str) -> Callable[[Truth], bool]:
    """A test such as `height_m > 30 and eas_m_s >= 20`. It is matched, never run as code."""
    tests = []
    for part in text.split(" and "):
        if not (found := _CONDITION.fullmatch(part)):
            raise InputError(f'{part[:60]!r} is not a comparison such as "height_m > 30"')
        name, sign, number = found.groups()
        if name not in CHANNELS:
            raise InputError(f"{name} is not a column of truth.csv{did_you_mean(name, CHANNELS)}")
        tests.append((name, _COMPARISONS[sign], float(number)))
    return lambda truth: all(compare(getattr(truth, name), limit) for name, compare, limit in tests)


def _checked_condition(text: str) -> str:
    parse_condition(text)
    return text


class Failure(Spec):
    """It strikes `delay_s` after all of `after_s`, `phase` and `when` first hold."""

    kind: Literal[
        "rotor",
        "chipped_propeller",
        "pusher",
        "servo_stuck",
        "servo_floating",
        "pitot_blocked",
        "pack",
        "payload",
        "cg",
        "param",
        "gcs_link",
    ]
    after_s: NonNegative | None = None
    """Since arming."""
    phase: Phase | None = None
    when: Annotated[str, AfterValidator(_checked_condition)] | None = None
    delay_s: NonNegative = 0.0

    target: str | None = None
    strength: Fraction | None = None
    vibration_scale: Annotated[float, Field(ge=1, le=1000)] | None = None
    angle_deg: float | None = None
    reading_m_s: Annotated[float, Field(ge=0, le=200)] | None = None
    charge: Fraction | None = None
    capacity_scale: Annotated[float, Field(ge=0.01, le=10)] | None = None
    resistance_scale: Annotated[float, Field(gt=0, le=20)] | None = None
    mass_kg: Positive | None = None
    cg_aft_m: Annotated[float, Field(ge=-1, le=1)] | None = None
    name: Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]{0,15}$")] | None = None
    value: Annotated[float, Field(ge=-3e38, le=3e38)] | None = None
    duration_s: Positive | None = None

    @model_validator(mode="after")
    def _has_its_settings(self) -> Self:
        allowed, needed = _SETTINGS[self.kind]
        given = self.settings().keys()
        if stray := given - allowed:
            raise ValueError(
                f"a {self.kind} failure takes {_listed(allowed)}, not {_listed(stray)}"
            )
        if missing := needed - given or (allowed if self.kind == "pack" and not given else None):
            raise ValueError(f"a {self.kind} failure needs {_listed(missing)}")
        return self

    @property
    def needs_ardupilot(self) -> bool:
        """It is done to the autopilot, not to the aircraft, so any physics can fly it."""
        return self.kind in ("param", "gcs_link")

    def settings(self) -> dict[str, float | str]:
        return self.model_dump(exclude=_TIMING, exclude_none=True)

    def retargeted(self, names: Mapping[str, str]) -> Self:
        """With its target renamed, if `names` has another name for it."""
        return self.model_copy(update={"target": names.get(self.target or "", self.target)})

    def describe(self) -> str:
        return " ".join([self.kind, *(f"{key}={value}" for key, value in self.settings().items())])

    def targets(self, model: Model) -> list[int]:
        """Which rotors, motors or servos it strikes. Tilt servos count on from the surfaces."""
        if self.kind == "rotor":
            names = [rotor.name for rotor in model.rotors]
        elif self.kind == "chipped_propeller":
            names = [part.name for part in model.propulsors]
        elif self.kind == "pusher":
            if not (names := list(model.pusher.names)):
                instead = "; fail a rotor instead" * bool(model.rotors)
                raise InputError(f"{model.name} has no pusher to fail{instead}")
        else:
            # A tilt servo holds a motor's thrust, so it may jam but has no flow to trail in.
            tilts = model.tilts if self.kind == "servo_stuck" else ()
            names = [surface.name for surface in model.surfaces] + [tilt.name for tilt in tilts]
        if self.target is None:
            return list(range(len(names)))
        if self.target not in names:
            raise InputError(
                f"a {self.kind} failure cannot target {self.target!r}: "
                f"{model.name} has {', '.join(names) or 'none'}"
            )
        index = names.index(self.target)
        if self.angle_deg is not None:
            _check_travel(model, index, self.angle_deg)
        return [index]


def check_dropped(dropped_kg: float, model: Model) -> None:
    if dropped_kg > 0.8 * model.mass_kg:
        raise InputError(f"the payload dropped is nearly all of {model.name}'s mass")


def _check_travel(model: Model, index: int, angle_deg: float) -> None:
    if index < len(model.surfaces):
        high_deg = degrees(model.surfaces[index].servo.travel_rad)
        low_deg, travel = -high_deg, f"{high_deg:g} deg each way"
    else:
        low_deg, high_deg = sorted(map(degrees, model.tilts[index - len(model.surfaces)].ends_rad))
        travel = f"{low_deg:g} to {high_deg:g} deg"
    if not low_deg - 1e-6 <= angle_deg <= high_deg + 1e-6:
        raise InputError(
            f"a servo cannot stick at {angle_deg:g} deg: {model.name}'s travel is {travel}"
        )


def _listed(names: set[str]) -> str:
    return ", ".join(sorted(names))


class Trigger:
    """Watches a flight for one failure's moment."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure
        self._condition = parse_condition(failure.when) if failure.when else None
        self._met_at_s: float | None = None

    def fired(self, truth: Truth, phase: Phase, armed_at_s: float | None) -> bool:
        failure = self.failure
        since_arming_s = -1.0 if armed_at_s is None else truth.time_s - armed_at_s
        if (
            self._met_at_s is None
            and (failure.after_s is None or since_arming_s >= failure.after_s - 1e-9)
            and failure.phase in (None, phase)
            and (self._condition is None or self._condition(truth))
        ):
            self._met_at_s = truth.time_s
        return (
            self._met_at_s is not None and truth.time_s - self._met_at_s >= failure.delay_s - 1e-9
        )
