"""Takes SITL's place on its two links: to play a recorded flight, or to record the real one.

    stand_in.py play RECORDING SITL_ARGUMENTS...
    stand_in.py record RECORDING BINARY SITL_ARGUMENTS...

A recording is lines of JSON: a header, then `[frame, kind, value]` in order. The kinds are `pwm`,
the outputs when they change; `said` and `told`, MAVLink from and to ArduPilot, in hexadecimal; and
`height`, with its rate of climb.
"""

import json
import lzma
import socket
import struct
import subprocess
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

LOOPBACK = "127.0.0.1"
SERVOS, MAGIC = struct.Struct("<HHI16H"), 18458
HEIGHT_EVERY = 5
# MAVLink's numbers. The recording goes no further until Airpath has sent these as it did then.
REQUESTS = {21: "parameters", 44: "mission count", 73: "mission item"}
COMMAND_LONG, COMMANDS = 76, {176: "mode", 400: "arm"}
# Recorded outputs are open loop, so physics that differs by a hair would drift away. These gains,
# each for an error and its rate, hold it to the recorded height and over home, facing north. The
# first two give microseconds, and the last radians of tilt.
HEIGHT_GAINS, TILT_GAINS, PLACE_GAINS = (300, 150), (150, 45), (0.05, 0.12)
# Channels 5 to 8 of a quad X, and which way each rolls and pitches it.
MOTORS = {4: (-1, 1), 5: (1, -1), 6: (1, 1), 7: (-1, -1)}
LIFTING_US = 1400


def connected(port):
    link = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    link.connect((LOOPBACK, port))
    return link


def waiting(link):
    with suppress(BlockingIOError):
        while True:
            yield link.recvfrom(65535, socket.MSG_DONTWAIT)


def option(arguments, name):
    return arguments.index(name) + 1


def links_to_airpath(arguments):
    return [
        connected(int(arguments[option(arguments, name)].split(":")[-1]))
        for name in ("--sim-port-out", "--serial0")
    ]


def request_in(packet):
    """What a MAVLink 2 packet asks for, if the recording waits for it."""
    number = int.from_bytes(packet[7:10], "little")
    if number == COMMAND_LONG:
        return COMMANDS.get(int.from_bytes(packet[38:40], "little"))
    return REQUESTS.get(number)


def trimmed(pwm, state, height_m, climb_m_s):
    def pull(gains, error, rate):
        return gains[0] * error + gains[1] * rate

    up = pull(HEIGHT_GAINS, height_m + state["position"][2], climb_m_s + state["velocity"][2])
    north, east = (pull(PLACE_GAINS, state["position"][i], state["velocity"][i]) for i in (0, 1))
    roll, pitch = (
        pull(TILT_GAINS, wanted_rad - angle_rad, -state["imu"]["gyro"][i])
        for i, (wanted_rad, angle_rad) in enumerate(zip((-east, north), tilt(state), strict=True))
    )
    trims = {n: up + right * roll + nose * pitch for n, (right, nose) in MOTORS.items()}
    return [min(2000, max(0, round(us + trims.get(n, 0)))) for n, us in enumerate(pwm)]


def tilt(state):
    """Roll and pitch, which are small."""
    if "attitude" in state:
        return state["attitude"][:2]
    w, x, y, z = state["quaternion"]
    return 2 * (w * x + y * z), 2 * (w * y - z * x)


def play(recording, *arguments):
    physics, station = links_to_airpath(arguments)
    rate_hz = int(arguments[option(arguments, "--rate")])
    script = defaultdict(list)
    for line in lzma.decompress(Path(recording).read_bytes()).splitlines()[1:]:
        frame, kind, value = json.loads(line)
        script[frame].append((kind, value))
    owed, latest, state, frame, count = Counter(), {"height": (0, 0)}, None, 0, 0
    while True:
        # Time passes while a request is owed, so that Airpath can make it.
        if not +owed:
            for kind, value in script.pop(frame, ()):
                if kind == "said":
                    station.send(bytes.fromhex(value))
                elif kind == "told":
                    owed.update(filter(None, [request_in(bytes.fromhex(value))]))
                latest[kind] = value
            frame += 1
        pwm = latest["pwm"]
        if min(pwm[n] for n in MOTORS) > LIFTING_US:
            pwm = trimmed(pwm, state, *latest["height"])
        physics.send(SERVOS.pack(MAGIC, rate_hz, count, *pwm))
        state, count = json.loads(physics.recv(4096)), count + 1
        # SITL truncates each step to whole microseconds.
        assert int(state["timestamp"] * 1e6) == count * 10**6 // rate_hz, (count, state)
        owed.subtract(filter(None, (request_in(packet) for packet, _ in waiting(station))))


def record(recording, binary, *arguments):
    physics, station = links_to_airpath(arguments)
    servos, radio = (socket.socket(socket.AF_INET, socket.SOCK_DGRAM) for _ in range(2))
    arguments = list(arguments)
    for link in (servos, radio):
        link.bind((LOOPBACK, 0))
    arguments[option(arguments, "--sim-port-out")] = str(servos.getsockname()[1])
    arguments[option(arguments, "--serial0")] = f"udpclient:{LOOPBACK}:{radio.getsockname()[1]}"
    # It is in this process group, which Airpath kills at the end.
    subprocess.Popen([binary, *arguments])
    with Path(recording).open("a", buffering=1) as file:

        def note(kind, value):
            print(json.dumps([frame, kind, value], separators=(",", ":")), file=file)

        frame, last_count, last_pwm = 0, None, None
        while True:
            packet, sitl = servos.recvfrom(4096)
            _, _, count, *pwm = SERVOS.unpack(packet)
            if count == last_count:
                continue
            if pwm != last_pwm:
                note("pwm", pwm)
            for said, autopilot in waiting(radio):
                radio.connect(autopilot)
                note("said", said.hex())
                station.send(said)
            physics.send(packet)
            reply = physics.recv(4096)
            for told, _ in waiting(station):
                note("told", told.hex())
                radio.send(told)
            if not frame % HEIGHT_EVERY:
                state = json.loads(reply)
                note("height", [round(-state[key][2], 3) for key in ("position", "velocity")])
            servos.sendto(reply, sitl)
            frame, last_count, last_pwm = frame + 1, count, pwm


if __name__ == "__main__":
    {"play": play, "record": record}[sys.argv[1]](*sys.argv[2:])
