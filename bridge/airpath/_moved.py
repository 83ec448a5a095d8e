"""Modules that have moved still import under the names that a release gave them."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

# A package's entry covers its modules too. The longest match wins.
MOVED = {
    "aircraft.assess": "predict.assess",
    "aircraft.modes": "predict.modes",
    "aircraft.new": "design",
    "aircraft.performance": "predict.performance",
    "aircraft.review": "predict.review",
    "aircraft.trim": "predict.trim",
    "aircraft.tuning": "predict.gains",
    "fdm": "physics",
    "record": "run",
    "report.campaign": "campaign",
    "workflows": "flight",
    "workflows.aircraft": "design",
    "workflows.calibrate": "calibration.calibrate",
    "workflows.calibrate_file": "calibration.fitted_file",
    "workflows.campaign": "campaign",
    "workflows.compare": "calibration.compare",
    "workflows.live": "live.flight",
    "workflows.mission_plan": "predict.mission",
    "workflows.predict": "predict.steady",
    "workflows.studies": "studies",
}


class _Aliases(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        matches = [old for old in MOVED if f"{name}.".startswith(f"airpath.{old}.")]
        if not matches:
            return None
        old = max(matches, key=len)
        new = name.replace(old, MOVED[old], 1)
        return ModuleSpec(name, self, origin=new) if find_spec(new) else None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ and module.__spec__.origin
        sys.modules[module.__name__] = import_module(module.__spec__.origin)


def install() -> None:
    # First, or a moved package's modules would be loaded a second time under the old name.
    sys.meta_path.insert(0, _Aliases())
