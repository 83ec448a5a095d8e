"""The servo packets of ArduPilot's JSON link, with no socket. The core writes the replies."""

from struct import Struct

# Magic number, frame rate and frame count, before 16 or 32 channels of PWM.
_HEADER = Struct("<HHI")
_MAGIC_BY_LENGTH = {40: 18458, 72: 29569}


def parse_servos(packet: bytes) -> tuple[int, memoryview] | None:
    """The frame count and PWM in a servo packet, or None for anything else."""
    if magic := _MAGIC_BY_LENGTH.get(len(packet)):
        found, _, count = _HEADER.unpack_from(packet)
        if found == magic:
            return count, memoryview(packet)[8:].cast("H")
    return None
