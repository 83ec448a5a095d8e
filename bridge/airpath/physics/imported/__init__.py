"""A user's own JSBSim model as the airframe.

JSBSim has its mass, aerodynamics, control system, engines and wheels. The core adds the air, the
servos, the pitot and the crash test, and its own propulsors and battery if the file has them.
Left out: pitch and yaw gusts, sloping runways, and anything that needs `physics.forces`.
"""
