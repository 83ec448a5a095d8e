"""Readable names, with units, for a scenario's keys and for metrics."""

# Longest first, since `_m_s` also ends in `_s`.
_UNITS = {
    "_kg_m2": "kg m²",
    "_deg_s": "deg/s",
    "_n_s_m": "N s/m",
    "_rpm_v": "rpm/V",
    "_m_s": "m/s",
    "_n_m": "N/m",
    "_deg": "deg",
    "_ohm": "ohm",
    "_m2": "m²",
    "_kg": "kg",
    "_wh": "Wh",
    "_ah": "Ah",
    "_hz": "Hz",
    "_us": "µs",
    "_m": "m",
    "_s": "s",
    "_v": "V",
    "_a": "A",
    "_n": "N",
    "_w": "W",
    "_c": "°C",
}
_WORDS = {
    "agl": "above ground",
    "cg": "CG",
    "eas": "equivalent airspeed",
    "tas": "true airspeed",
    "rms": "(RMS)",
    "min": "minimum",
    "max": "maximum",
    "failures": "failure",
    "gusts": "gust",
}
_NAMES = {
    "charge": "Battery charge at take-off",
    "charge_left": "Battery charge left",
    "changes": "Aircraft changes",
    "failures": "Failures",
    "params": "Parameter files",
    "wind.from_deg": "Wind direction (from), deg",
    "transition_floor_m": "Lowest height in transition, m",
}


def label(key: str) -> str:
    """`changes.mass.mass_kg` as "Mass, kg". A parameter keeps ArduPilot's name."""
    if key.startswith("set."):
        return key.removeprefix("set.")
    if key.startswith("scale."):
        return f"Factor on {key.removeprefix('scale.').replace('_', ' ')}"
    if key in _NAMES:
        return _NAMES[key]
    suffix = next((suffix for suffix in _UNITS if key.endswith(suffix)), "")
    path = key.removesuffix(suffix).removeprefix("changes.").removeprefix("mass.")
    name = " ".join(_WORDS.get(word, word) for word in path.replace(".", "_").split("_"))
    return name[:1].upper() + name[1:] + (f", {_UNITS[suffix]}" if suffix else "")


def with_value(key: str, value: float | str) -> str:
    """As "Mass 3.2 kg"."""
    name, _, unit = label(key).partition(", ")
    return f"{name} {value if isinstance(value, str) else format(value, '.4g')} {unit}".rstrip()
