"""Hover and cruise figures, the same whether predicted, flown or logged. None is unmeasured."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hover:
    throttle: float | None = None
    """On the scale of `Q_M_THST_HOVER`."""
    current_a: float | None = None
    voltage_v: float | None = None
    charge: float | None = None
    density_kg_m3: float | None = None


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
