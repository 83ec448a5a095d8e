"""The physics: JSBSim's rigid body and wing, with Airpath's propulsion, battery and sensors."""

from airpath.physics.export import write_jsbsim_model
from airpath.physics.physics import DEFAULT_RATE_HZ, Physics

__all__ = ["DEFAULT_RATE_HZ", "Physics", "write_jsbsim_model"]
