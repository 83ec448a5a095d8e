"""Files and single settings laid over each other, and what becomes of each parameter."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from airpath.params.features import not_simulated
from airpath.params.hardware import WITH_EQUIPMENT, opens_ports, why_aside
from airpath.params.stand_ins import stand_ins
from airpath.params.text import checked_settings
from airpath.params.upgrade import conversion_notice, upgrade

Params = dict[str, float]


@dataclass
class Layers:
    """A later value wins, whichever release's name it goes by."""

    asked: Params = field(default_factory=dict)
    """Everything, in Plane 4.6's names."""
    converted: Params = field(default_factory=dict)
    """What was worked out from older parameters."""
    by_name: set[str] = field(default_factory=set)
    """Set singly. That is deliberate, so it holds even where a file's value would not."""
    equipment: Collection[str] = ()
    """Those of `WITH_EQUIPMENT` that the flight has."""
    has_flaps: bool = False
    """Whether the aircraft does."""
    outputs: Collection[str] = ()
    """The names of its servos."""

    def add_file(self, params: Mapping[str, float]) -> None:
        values, converted = upgrade(params)
        held = {name for name in self.by_name & values.keys() if why_aside(name, values[name])}
        self._add({name: value for name, value in values.items() if name not in held}, converted)
        self.by_name -= values.keys() - held

    def add_settings(self, settings: Mapping[str, float]) -> None:
        values, converted = upgrade(checked_settings(settings))
        self._add(values, converted)
        self.by_name |= {name for name in values if not opens_ports(name)}

    def _add(self, values: Params, converted: Params) -> None:
        self.asked |= values
        self.converted = {n: v for n, v in self.converted.items() if n not in values} | converted

    def kept(self) -> Params:
        """What SITL is to get."""
        kept = {
            name: value
            for name, value in self.asked.items()
            if name in self.by_name or not why_aside(name, value)
        }
        for names, usual in map(WITH_EQUIPMENT.__getitem__, self.equipment):
            kept = usual | kept | {n: v for n, v in self.asked.items() if names.fullmatch(n)}
        for stand_in in stand_ins(self.asked, self.has_flaps):
            kept |= stand_in.params
        return kept

    def aside(self) -> Params:
        kept = self.kept()
        return {name: value for name, value in self.asked.items() if name not in kept}

    def not_simulated(self) -> dict[str, str]:
        passed_on = {name for name in self.by_name if why_aside(name, self.asked[name])}
        for names, usual in map(WITH_EQUIPMENT.__getitem__, self.equipment):
            passed_on.update(filter(names.fullmatch, self.asked), usual)
        found = not_simulated({n: v for n, v in self.asked.items() if n not in passed_on})
        has = {
            "flaps": self.has_flaps,
            "airbrakes": "airbrake" in self.outputs,
            "ground steering": "steering" in self.outputs,
        }
        return {what: why for what, why in found.items() if not has.get(what)}

    def notices(self) -> list[str]:
        """Every way in which the flight differs from what was asked, but for the hardware."""
        notices = conversion_notice(self.converted)
        notices += [one.notice for one in stand_ins(self.asked, self.has_flaps) if one.notice]
        if features := self.not_simulated():
            listed = ", ".join(f"{feature} ({why})" for feature, why in features.items())
            notices.append(f"not simulated, so the flight goes without: {listed}")
        if "Lua scripts" in features:
            notices.append("to run the aircraft's scripts, name them with --lua")
        return notices
