"""What a builder knows before anything has been measured."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from airpath.aircraft.builders.propeller import read_size
from airpath.aircraft.spec import Size
from airpath.core.spec import Spec

Vtol = Literal[
    "quadplane",
    "tilt-tri",
    "tilt-quad",
    "tailsitter",
    "vectored-tailsitter",
    "quad-tailsitter",
    "multirotor",
]
# The numbers of rotors that each may have.
_ROTORS = {
    "quadplane": (0, 3, 4, 6, 8),
    "multirotor": (3, 4, 6, 8),
    "tilt-tri": (3,),
    "tilt-quad": (4,),
    "quad-tailsitter": (4,),
}
_FROM_PARAMS = ("vtol", "layout", "rotors", "frame", "motors", "tilt", "flaps")
Kv = Annotated[float, Field(ge=10, le=20000)]


class Figures(Spec):
    """Named as the command's options are. What is None is estimated."""

    mass: Annotated[float, Field(ge=0.2, le=150)]
    span: Size | None = None
    params: tuple[Path, ...] | None = None
    vtol: Vtol | None = None
    tilt: Literal["vectored", "continuous", "binary"] | None = None
    flaps: Literal["flaps", "flaperons"] | None = None
    area: Annotated[float, Field(ge=0.01, le=20)] | None = None
    layout: Literal["conventional", "vtail", "elevons"] | None = None
    cruise: Annotated[float, Field(ge=5, le=60)] | None = None
    rotors: Literal[0, 3, 4, 6, 8] | None = None
    frame: Literal["x", "h", "plus"] | None = None
    rotor_prop: str | None = None
    rotor_kv: Kv | None = None
    rotor_thrust: Annotated[float, Field(ge=0.1, le=2000)] | None = None
    motors: Literal[0, 1, 2] | None = None
    tractor: bool = False
    prop: str | None = None
    kv: Kv | None = None
    cells: Annotated[int, Field(ge=2, le=30)] | None = None
    capacity: Annotated[float, Field(ge=0.1, le=200)] | None = None

    @field_validator("layout", mode="before")
    @classmethod
    def _any_spelling(cls, layout: Any) -> str | None:
        word = str(layout).lower().replace("-", "")
        if "tilt" in word or "sitter" in word:
            raise ValueError(f"that is the kind of tail; give {layout} with --vtol")
        return None if layout is None else word

    @field_validator("vtol", "tilt", "flaps", mode="before")
    @classmethod
    def _hyphenated(cls, word: Any) -> Any:
        return word.lower().replace("_", "-").replace(" ", "-") if isinstance(word, str) else word

    @field_validator("params", mode="before")
    @classmethod
    def _one_or_many(cls, files: Any) -> Any:
        return (files,) if isinstance(files, str | Path) else files

    @field_validator("frame", mode="before")
    @classmethod
    def _any_case(cls, frame: Any) -> Any:
        return frame.lower().replace("+", "plus") if isinstance(frame, str) else frame

    @field_validator("prop", "rotor_prop")
    @classmethod
    def _is_a_size(cls, size: str | None) -> str | None:
        if size is None:
            return None
        read_size(size)
        return "".join(size.split())

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.span and self.area and not 1.5 <= (aspect_ratio := self.span**2 / self.area) <= 30:
            raise ValueError(
                f"span and area make an aspect ratio of {aspect_ratio:.3g}; give the span in "
                "metres and the area in square metres"
            )
        if self.rotor_kv and self.rotor_thrust:
            raise ValueError("give the rotors' KV or their thrust, since each settles the other")
        if self.rotors == 0 and (
            self.frame or self.rotor_prop or self.rotor_kv or self.rotor_thrust
        ):
            raise ValueError("there are figures for lift rotors, but no rotors")
        return self

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        kind = self.vtol or "quadplane"
        for name in _FROM_PARAMS if self.params else ():
            if getattr(self, name) is not None:
                raise ValueError(f"--params settles the {name}, so leave --{name} out")
        if self.rotors is not None and self.rotors not in _ROTORS.get(kind, ()):
            raise ValueError(f"a {kind} cannot have {self.rotors} lift rotors")
        if self.frame and (self.rotors == 3 or max(_ROTORS.get(kind, (0,))) < 4):
            raise ValueError("a frame is for 4, 6 or 8 rotors")
        if self.tilt and not kind.startswith("tilt"):
            raise ValueError("--tilt is for a tilt-tri or a tilt-quad")
        if self.motors and kind.endswith(("tailsitter", "multirotor")):
            raise ValueError(f"a {kind} has no separate forward motor")
        if self.motors == 0 and kind == "quadplane" and self.rotors != 0:
            raise ValueError("a quadplane needs a forward motor; for a glider add --rotors 0")
        has_elevons = self.layout == "elevons" or (not self.layout and "tailsitter" in kind)
        if self.flaps == "flaperons" and has_elevons:
            raise ValueError("an aircraft with elevons has no ailerons to droop")
        return self
