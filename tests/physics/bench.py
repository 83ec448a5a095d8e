"""Driving the physics open loop, on the TerraHawk's wiring."""


def pwm(left=1500, right=1500, pusher=1000, rotors=(1000,) * 4):
    rotors = (rotors,) * 4 if isinstance(rotors, int) else rotors
    return (left, right, pusher, 0, *rotors, *[0] * 8)


def run(physics, seconds, **outputs):
    for _ in range(round(seconds * physics.rate_hz)):
        physics.step(pwm(**outputs))
    return physics.truth()


def held(physics, seconds, velocity=(0, 0, 0), height_m=100, **outputs):
    """Let the motors and servos settle with the airframe clamped, as in a wind tunnel."""
    for _ in range(round(seconds * 25)):
        physics.place(height_m, velocity_body_m_s=velocity)
        run(physics, 0.04, **outputs)
    # One last frame from rest, so that the loads left standing owe nothing to rotation.
    physics.place(height_m, velocity_body_m_s=velocity)
    physics.step(pwm(**outputs))
    physics.place(height_m, velocity_body_m_s=velocity)
    return physics.truth()
