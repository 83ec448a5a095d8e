"""What a builder knows before anything has been measured."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from airpath.aircraft.builders.propeller import read_size
from airpath.aircraft.spec import Size
from airpath.core.spec import Spec

Kv = Annotated[float, Field(ge=10, le=20000)]


class Figures(Spec):
    """Named as the command's options are. What is None is estimated."""

    mass: Annotated[float, Field(ge=0.2, le=150)]
    span: Size | None = None
    vtol: Literal["quadplane", "multirotor"] = "quadplane"
    area: Annotated[float, Field(ge=0.01, le=20)] | None = None
    layout: Literal["conventional", "vtail", "elevons"] = "conventional"
    cruise: Annotated[float, Field(ge=5, le=60)] | None = None
    rotors: Literal[0, 4, 6, 8] = 4
    frame: Literal["x", "h", "plus"] | None = None
    rotor_prop: str | None = None
    rotor_kv: Kv | None = None
    rotor_thrust: Annotated[float, Field(ge=0.1, le=2000)] | None = None
    motors: Literal[1, 2] = 1
    tractor: bool = False
    prop: str | None = None
    kv: Kv | None = None
    cells: Annotated[int, Field(ge=2, le=30)] | None = None
    capacity: Annotated[float, Field(ge=0.1, le=200)] | None = None

    @field_validator("layout", mode="before")
    @classmethod
    def _any_spelling(cls, layout: Any) -> str:
        return str(layout).lower().replace("-", "")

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
        if self.vtol == "multirotor":
            if not self.rotors:
                raise ValueError("a multirotor needs rotors")
        elif not self.span:
            raise ValueError("span: missing; only a multirotor needs none")
        elif self.area and not 1.5 <= (aspect_ratio := self.span**2 / self.area) <= 30:
            raise ValueError(
                f"span and area make an aspect ratio of {aspect_ratio:.3g}; give the span in "
                "metres and the area in square metres"
            )
        if self.rotor_kv and self.rotor_thrust:
            raise ValueError("give the rotors' KV or their thrust, since each settles the other")
        if not self.rotors and (
            self.frame or self.rotor_prop or self.rotor_kv or self.rotor_thrust
        ):
            raise ValueError("there are figures for lift rotors, but no rotors")
        return self
