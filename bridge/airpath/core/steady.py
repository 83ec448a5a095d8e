"""Hover and cruise figures, the same whether predicted, flown or logged. None is unmeasured."""

from collections.abc import Mapping
from dataclasses import dataclass

from airpath.core.tabular import Tabular, figure


@dataclass(frozen=True)
class Hover:
    throttle: float | None = None
    """On the scale of `Q_M_THST_HOVER`."""
    current_a: float | None = None
    voltage_v: float | None = None
    charge: float | None = None
    density_kg_m3: float | None = None
    climb_m_s: float | None = None
    """A flight that never hovers is measured in its slow final descent."""


@dataclass(frozen=True)
class Cruise:
    eas_m_s: float | None = None
    ias_m_s: float | None = None
    tas_m_s: float | None = None
    alpha_deg: float | None = None
    pitch_deg: float | None = None
    elevon_deg: float | None = None
    """Positive trailing edge up."""
    servo_trim_us: float | None = None
    throttle: float | None = None
    current_a: float | None = None
    voltage_v: float | None = None
    charge: float | None = None
    density_kg_m3: float | None = None


Figures = Mapping[str, float | None]

# Part, key, label and format of each line of a trim table.
TRIM_LINES = (
    ("hover", "throttle", "Hover throttle", ".3f"),
    ("hover", "current_a", "Hover current, A", ".1f"),
    ("hover", "climb_m_s", "Hover climb, m/s", "z.1f"),
    ("cruise", "eas_m_s", "Cruise, equivalent m/s", ".2f"),
    ("cruise", "ias_m_s", "Cruise, indicated m/s", ".2f"),
    ("cruise", "alpha_deg", "Angle of attack, deg", ".2f"),
    ("cruise", "pitch_deg", "Pitch, deg", ".2f"),
    ("cruise", "elevon_deg", "Elevator/elevon up, deg", ".2f"),
    ("cruise", "servo_trim_us", "Servo trim, us", ".0f"),
    ("cruise", "throttle", "Cruise throttle", ".3f"),
    ("cruise", "current_a", "Cruise current, A", ".2f"),
)


def trim_table(
    flown_hover: Figures, flown_cruise: Figures, predicted_hover: Figures, predicted_cruise: Figures
) -> Tabular:
    """Flown figures beside the prediction for the same speed, air and pack."""
    parts = {"hover": (flown_hover, predicted_hover), "cruise": (flown_cruise, predicted_cruise)}
    rows = []
    for part, key, label, spec in TRIM_LINES:
        flown, predicted = (figures.get(key) for figures in parts[part])
        difference = None if flown is None or predicted is None else flown - predicted
        rows.append(
            (
                label,
                figure(flown, spec),
                figure(predicted, spec),
                figure(difference, f"+z{spec.lstrip('z')}"),
            )
        )
    return Tabular(("Trim", "Flown", "Predicted", "Difference"), rows)
