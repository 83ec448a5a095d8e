"""The layout of a new aircraft: from a parameter file, or the usual one for its kind."""

from dataclasses import replace

from airpath.core.cells import located
from airpath.design.figures import Figures
from airpath.params import frames, read_params
from airpath.params.kinds import BINARY_TILT, CONTINUOUS_TILT, VECTORED_TILT
from airpath.params.layers import Layers
from airpath.params.layout import Layout, read_layout
from airpath.params.outputs import CHANNELS, FUNCTIONS, TAILSITTER_CLASS, TRI_CLASS, TRI_DEFAULTS

_SURFACES = {
    "conventional": ["aileron", "elevator", "rudder"],
    "vtail": ["aileron", "vtail_left", "vtail_right"],
    "elevons": ["elevon_left", "elevon_right"],
}
_FLAPS = {None: [], "flaps": ["flap"], "flaperons": ["flaperon_left", "flaperon_right"]}
_FORWARD: tuple[list[str], ...] = ([], ["throttle"], ["throttle_left", "throttle_right"])
_TILT_TYPES = {"vectored": VECTORED_TILT, "continuous": CONTINUOUS_TILT, "binary": BINARY_TILT}
_VECTORED = ["tilt_left", "tilt_right"]
_YAW_ANGLE_DEG, _RETRACT_DEG_S = 15, 30


def layout_of(figures: Figures) -> Layout:
    if not figures.params:
        return replace(read_layout(_usual_params(figures)), wiring={}, throw_us=500.0)
    layers = Layers()
    for path in figures.params:
        layers.add_file(read_params(path))
    with located(figures.params[-1]):
        return read_layout(layers.asked)


def _usual_params(figures: Figures) -> dict[str, float]:
    """Just enough to describe it: the channels are chosen afresh for the finished aircraft."""
    kind = figures.vtol or "quadplane"
    count = figures.rotors if figures.rotors is not None else 3 if kind == "tilt-tri" else 4
    frame = (TRI_CLASS, 1)
    if count > 3:
        on_booms = count > 4 and kind != "multirotor"
        # Once an X frame's front rotors tilt, the thrust that yaws it one way turns it the other.
        is_h = on_booms or figures.tilt in ("continuous", "binary")
        frame = frames.named(count, figures.frame or ("h" if is_h else "x"))
    if kind == "multirotor":
        return {"FRAME_CLASS": frame[0], "FRAME_TYPE": frame[1]}
    is_tailsitter = kind.endswith("tailsitter")
    outputs = _SURFACES[figures.layout or ("elevons" if is_tailsitter else "conventional")]
    outputs = [*outputs, *_FLAPS[figures.flaps]]
    motors = figures.motors if figures.motors is not None else int(kind == "quadplane")
    params: dict[str, float] = {"Q_ENABLE": bool(count)}
    if kind == "quad-tailsitter":
        params |= {"Q_TAILSIT_ENABLE": 1, "Q_TAILSIT_MOTMX": 2**count - 1}
    elif is_tailsitter:
        frame, motors = (TAILSITTER_CLASS, 1), 2
        outputs += _VECTORED if kind == "vectored-tailsitter" else []
    elif kind != "quadplane":
        tilt = _TILT_TYPES[figures.tilt or "vectored"]
        front = (m.number for m in frames.motors_of(frame) if abs(m.bearing_deg) < 90)
        params |= {"Q_TILT_MASK": sum(1 << number - 1 for number in front), "Q_TILT_TYPE": tilt}
        params |= {"Q_TILT_YAW_ANGLE": _YAW_ANGLE_DEG, "Q_TILT_RATE_UP": _RETRACT_DEG_S}
        outputs += _VECTORED if tilt == VECTORED_TILT else ["tilt_front"]
    functions = [FUNCTIONS[name][0] for name in (*outputs, *_FORWARD[motors])]
    for channel in (channel for channel in CHANNELS if channel not in TRI_DEFAULTS):
        params[f"SERVO{channel}_FUNCTION"] = functions.pop() if functions else 0
    return params | {"Q_FRAME_CLASS": frame[0], "Q_FRAME_TYPE": frame[1]}
