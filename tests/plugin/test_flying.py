"""The core as ArduPilot compiles it, with its floating-point traps and the sanitizers on."""

import gzip
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose

from airpath.ardupilot.export_native import format_model
from airpath.core.library import core_json
from airpath.core.random import Random, stream
from airpath.flight.backends.core import failure_keys
from airpath.flight.backends.native import LinkRecord
from airpath.flight.failures import Failure
from airpath.flight.scenario import load_scenario
from airpath.flight.setup import Setup
from airpath.physics.airframe import Airframe
from airpath.wind import WindSpec
from conftest import ROOT

EVERY_MODEL = WindSpec(
    table=[{"height_agl_m": 0, "speed_m_s": 2, "from_deg": 90}],
    turbulence={"severity": "light", "model": "von-karman"},
    gusts=[{"velocity_m_s": (1, 2, -3), "duration_s": 1, "at_time_s": 0.1, "axes": "body"}],
)


def pulses(native, **by_start_of_name):
    pwm = [0] * 32
    for name, channel in native.wiring.channels.items():
        pwm[channel.number - 1] = by_start_of_name.get(name.split("_")[0], 0)
    return pwm


def test_random_integers_match_pythons_bit_for_bit(plugin):
    seeds = [0, 1, 2**63, 2**64 - 1]
    found = plugin().run("bits", [[seed] for seed in seeds], kind=np.uint64).tolist()
    assert found[0][:2] == [5987356902031041503, 7051070477665621255]
    for seed, words in zip(seeds, found, strict=True):
        sources = (Random(seed), stream(seed, "turbulence.u"))
        assert words == [source.bits() for source in sources for _ in range(100)]


@pytest.mark.parametrize("name", ["terrahawk-c24b-w78", "plane"])
def test_ardupilots_compiler_flags_change_no_answer(plugin, name):
    # One of them makes every plain literal a float.
    native = plugin(name, wind=EVERY_MODEL, seed=5)
    pwm = pulses(native, motor=1700, throttle=1800, elevon=1450, elevator=1550)
    airframe = Airframe(format_model(native.keys), 625)
    airframe.set_body(*[0.0] * 15, 1.0)
    airframe.place()
    airframe.set_pwm(pwm)
    assert all(airframe.fly() for _ in range(375))
    assert airframe.sensors.down_m < -0.2
    assert_allclose(native.run("fly", [(0, 15, *pwm)])[0], airframe.channels(), 1e-7, 1e-7)


MOTOR = {"diameter_m": 0.2032, "kv_rpm_v": 1200, "resistance_ohm": 0.1, "idle_current_a": 0.8}
MOTOR |= {"ct": (0.1, 0, -0.2), "cp": (0.05, 0, -0.07), "max_advance_ratio": 0.7}
WINDMILL = {"pusher.model": "motor", "pusher.folding": False}
WINDMILL |= {f"pusher.motor.{key}": value for key, value in MOTOR.items()}


@pytest.mark.parametrize("changes", [{}, WINDMILL], ids=["grid", "motor"])
def test_tumbling_on_wild_outputs_springs_no_trap(plugin, changes):
    random = np.random.default_rng(5)
    pwm = random.integers(900, 2100, (30, 32)) * (random.random((30, 32)) > 0.2)
    native = plugin(changes={"battery.capacity_ah": 0.05} | changes, wind=EVERY_MODEL)
    assert np.isfinite(native.run("fly", [(0, 8, *row) for row in pwm])).all()


def test_the_link_reports_each_tick_and_takes_commands(plugin):
    native, setup = plugin(), Setup.of(load_scenario())
    record, truths, fingerprints = LinkRecord(setup, format_model(native.keys)), [], set()
    failure = failure_keys(Failure(kind="pusher"), native.model)
    wind = WindSpec(speed_m_s=3, from_deg=270, profile="uniform").core_keys(0)
    commands = core_json({"commands": [{"failure": failure}, {"wind": wind}]})
    native.path.with_name("commands.json").write_text(commands)
    with socket.socket(type=socket.SOCK_DGRAM) as udp, ThreadPoolExecutor() as pool:
        udp.bind(("127.0.0.1", 0))
        udp.settimeout(60)
        row = (udp.getsockname()[1], 20, *pulses(native, throttle=1400))
        done = pool.submit(native.start, "fly", [row])
        for tick in range(1, 21):
            datagram, sender = udp.recvfrom(65535)
            truths.append(record.read(datagram))
            fingerprints.add(record.bits)
            udp.sendto(b"\1" if tick == 10 else b"\0", sender)
    assert (done.result().returncode, done.result().stderr) == (0, "")
    assert [truth.time_s for truth in truths] == pytest.approx(np.arange(1, 21) / 25)
    assert len(fingerprints) == 20
    before, after = truths[9:11]
    assert before.pusher_thrust_n > 1 and before.wind_east_m_s == 0 and before.on_ground
    assert abs(after.pusher_thrust_n) < 0.01 and after.wind_east_m_s == pytest.approx(3)


def test_a_file_that_the_first_release_exported_flies_as_its_aircraft_does(plugin):
    wind = WindSpec(
        speed_m_s=4, from_deg=270, turbulence={"severity": "light", "correlation": "single-point"}
    )
    native, old = plugin(changes={"battery.sag_builds": False}, wind=wind, seed=7), plugin()
    stored = ROOT / "tests/stored/format-1/plugin.json.gz"
    old.keys = json.loads(gzip.decompress(stored.read_bytes()))
    assert old.keys["format"] == 1
    # Its channels and reversals are those of the TerraHawk's own parameters.
    wiring = Setup.of(load_scenario()).wiring
    native.wiring = old.wiring = wiring
    native.keys = native.export()
    # That release had no command delay, and its rotors' thrust was linear in the climb.
    del native.keys["delay"], native.keys["drives"][0]["flow_map"]
    native.keys["drives"][0]["zero_thrust_inflow"] = 3
    names = Airframe(format_model(native.keys), 625).channel_names
    rows = [(0, 25, *pulses(native)), (0, 12, *pulses(native, motor=1650, throttle=1500))]
    (parked, then), (_, now) = (
        [dict(zip(names, row, strict=True)) for row in flown.run("fly", rows)]
        for flown in (old, native)
    )
    assert parked["on_ground"] and abs(parked["height_m"]) < 0.002
    assert then["height_m"] > 0.2
    # The two stand on different feet, and differ in nothing else.
    for name in ("height_m", "north_m", "current_a", "voltage_v", "charge", "disc_thrust_n"):
        assert then[name] == pytest.approx(now[name], rel=0.03), name
    assert then["gust_east_m_s"] == pytest.approx(now["gust_east_m_s"], abs=0.1)
    assert then["gust_east_m_s"]
