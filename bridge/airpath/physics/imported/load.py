"""Loading a user's model into JSBSim, with a system of ours that feeds it ArduPilot's outputs."""

import ctypes
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree.ElementTree import Element, tostring

import jsbsim

from airpath.aircraft.imported import ImportedModel
from airpath.aircraft.jsbsim_files import made_safe
from airpath.aircraft.spec.imported import JsbsimSpec
from airpath.core.errors import AirpathError, InputError
from airpath.core.geo import Home
from airpath.core.units import FOOT_M, INCH_M
from airpath.physics.aerodynamics import SIDES, gust_input
from airpath.physics.body import new_fdm, set_day
from airpath.physics.export import external_reactions
from airpath.physics.xml import op, product, tag, total

_ROLL_RATE = re.compile(r"velocities/p-aero-rad_sec\b")
_GUSTY_ROLL_RATE = "airpath/p-aero-rad_sec"
_GROUND = "airpath/ground-height-m"
BRAKES = tuple(f"fcs/{side}-brake-cmd-norm" for side in ("left", "right", "center"))
_CLOSED_THROTTLE = 0.01
_BRAKE_GROUPS = ("LEFT", "RIGHT", "CENTER", "NOSE", "TAIL", "NONE")


class _Complaints(jsbsim.FGLogger):
    """Keeps JSBSim's warnings and errors, which it would print among a command's results."""

    def __init__(self) -> None:
        self.parts: deque[str] = deque(maxlen=200)
        self.listener: Callable[[str], None] | None = None

    def file_location(self, filename: str, line: int) -> None:
        self.message(f" {Path(filename).name}, line {line}: ")

    def message(self, message: str) -> None:
        if jsbsim.LogLevel.WARN <= self.log_level <= jsbsim.LogLevel.FATAL:
            self.parts.append(message)
            if self.listener:
                self.listener(message)

    def text(self, error: Exception) -> str:
        said, last = (" ".join(text.split()) for text in ("".join(self.parts), str(error)))
        whole = said if last in said else f"{said} {last}".strip()
        return re.sub(r'Path "|/\S*/airpath-\w+/model/|"(?<=\.xml")', "", whole)[-1000:]


COMPLAINTS = _Complaints()
_loading: list[Any] = []


def abandon(error: Exception, *fdms: Any) -> str:
    """JSBSim's own words for a fault. The models that had it are kept for ever.

    Freeing a model evaluates its functions, and one that fails there aborts the whole process.
    """
    for fdm in fdms:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(fdm))
    return COMPLAINTS.text(error)


@contextmanager
def jsbsim_errors(spec: JsbsimSpec) -> Iterator[None]:
    jsbsim.set_logger(COMPLAINTS)
    COMPLAINTS.parts.clear()
    try:
        yield
    # Cython gives each kind of C++ exception one of Python's own.
    except (RuntimeError, ValueError, ArithmeticError, LookupError) as error:
        said = abandon(error, *_loading)
        if isinstance(error, AirpathError):
            raise
        raise InputError(f"JSBSim cannot load {spec.model}: {said}") from None
    finally:
        _loading.clear()


def input_of(part: str) -> str:
    """The property that the core writes: a surface's angle, or a throttle."""
    return f"airpath/output/{part}"


def part_inputs(model: ImportedModel) -> list[str]:
    """In the order of the core's `loads`."""
    names = [part.name for part in model.surfaces] + [part.name for part in model.propulsors]
    return [*map(input_of, names), _GROUND]


def load(spec: JsbsimSpec, home: Home, rate_hz: int, model: ImportedModel | None = None) -> Any:
    """The model as it is; or with `model`, joined to the core. Call it within `jsbsim_errors`."""
    files = made_safe(spec.files, spec.model)
    _check_brake_groups(files)
    if model:
        files = {name: _ROLL_RATE.sub(_GUSTY_ROLL_RATE, text) for name, text in files.items()}
        files[spec.model] = _joined(files[spec.model], model, home)
    with TemporaryDirectory(prefix="airpath-") as root:
        fdm, folder = new_fdm(Path(root), home, rate_hz), Path(root, "model")
        _loading.append(fdm)
        folder.mkdir()
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        properties = fdm.get_property_manager()
        # Setting this one writes a file, and a model's systems can set anything.
        properties.get_node("simulation/write-state-file").set_attribute(
            jsbsim.Attribute.WRITE, False
        )
        paths = [str(folder)] * 3
        if not fdm.load_model_with_paths(spec.model.removesuffix(".xml"), *paths, False):
            raise RuntimeError
    if not fdm["inertia/weight-lbs"] > 0:
        raise InputError(f"{spec.model} weighs nothing: check <emptywt> in its <mass_balance>")
    if model:
        set_day(fdm, model.day)
    fdm["ic/terrain-elevation-ft"] = home.alt_m / FOOT_M
    for engine in range(fdm.get_propulsion().get_num_engines()):
        fdm[f"fcs/mixture-cmd-norm[{engine}]"] = 1.0
    for name, value in spec.set.items():
        properties.get_node(name, True).set_double_value(value)
    return fdm


def _check_brake_groups(files: Mapping[str, str]) -> None:
    """JSBSim only warns of an unknown one, and then indexes its brakes by whatever is in memory."""
    for name, text in files.items():
        for found in re.finditer(r"<brake_group>([^<]*)", text):
            if (group := found[1].strip()) and group not in _BRAKE_GROUPS:
                line = text.count("\n", 0, found.start()) + 1
                raise InputError(
                    f"{name}, line {line}: <brake_group> must be one of "
                    f"{', '.join(_BRAKE_GROUPS)}, not {group!r:.60}"
                )


def _joined(text: str, model: ImportedModel, home: Home) -> str:
    """`text` is `made_safe`'s, so it has no comments and no empty tags. No line moves."""
    x_m, y_m, z_m = (inches * INCH_M for inches in model.cg_in)
    reactions = external_reactions((-x_m, y_m, -z_m))
    # Ours is the first system, so that the model's own act on its outputs in the same frame.
    ours = [_system(model, home)]
    text, found = _after_start_tag(text, "external_reactions", list(reactions))
    return _after_start_tag(text, "fdm_config", ours if found else [*ours, reactions])[0]


def _after_start_tag(text: str, name: str, elements: Sequence[Element]) -> tuple[str, int]:
    added = "".join(tostring(element, encoding="unicode") for element in elements)
    return re.subn(rf"<{name}( [^>]*)?>", lambda tag: tag[0] + added, text, count=1)


def _system(model: ImportedModel, home: Home) -> Element:
    spec = model.jsbsim
    travels_rad = {surface.name: surface.servo.travel_rad for surface in model.surfaces}
    shares: dict[str, list[Element]] = {}
    for part, links in (spec.outputs or {}).items():
        for link in links:
            scaled = product(input_of(part), link.scale / travels_rad.get(part, 1.0))
            shares.setdefault(_first_index_left_out(link.property), []).append(
                total(scaled, link.offset)
            )
    terms = {name: total(*parts) for name, parts in shares.items()}
    throttles = [input_of(name) for name in model.pusher.names]
    closed = product(op("lt", total(*throttles), _CLOSED_THROTTLE), spec.brakes)
    taken = {*terms, *spec.set}
    terms |= {name: closed for name in BRAKES if name not in taken and spec.brakes}
    # A gust that differs between the wing's halves acts as a roll rate does.
    left, right = (gust_input(side, "w") for side in SIDES)
    per_ft = FOOT_M / (2 * model.wing.halves[1].y_m)
    terms[_GUSTY_ROLL_RATE] = total(
        "velocities/p-rad_sec", product(op("difference", left, right), per_ft)
    )
    # JSBSim's ground is a level plane, which is kept at the height of the ground under the CG.
    terms["position/terrain-elevation-asl-ft"] = product(total(_GROUND, home.alt_m), 1 / FOOT_M)
    inputs = [
        *(gust_input(side, axis) for side in SIDES for axis in "uw"),
        *part_inputs(model),
    ]
    return tag(
        "system",
        *(tag("property", name, value="0") for name in inputs),
        tag("channel", *_setters(terms), name="Outputs"),
        name="Airpath",
    )


def _first_index_left_out(name: str) -> str:
    return name.replace("[0]", "")


def _setters(terms: Mapping[str, Element]) -> Iterator[Element]:
    for number, (name, term) in enumerate(terms.items()):
        parts = (tag("function", term), tag("output", name))
        yield tag("fcs_function", *parts, name=f"airpath/link-{number}")
