"""The physics: the C++ core's binding, and JSBSim's rigid body and wing around it.

The names here load when first used, so that trim, which needs only `forces`, needs no JSBSim.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from airpath.physics.export import write_jsbsim_model
    from airpath.physics.physics import DEFAULT_RATE_HZ, Physics

__all__ = ["DEFAULT_RATE_HZ", "Physics", "write_jsbsim_model"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'airpath.physics' has no attribute {name!r}")
    from airpath.physics import export, physics

    return getattr(export if name == "write_jsbsim_model" else physics, name)
