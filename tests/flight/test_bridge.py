import json
import re
import socket
import struct
import subprocess
import sys
from math import exp

import pytest


def test_the_bridge_lifts_off_for_any_sender_of_servo_packets(tmp_path):
    command = [sys.executable, "-m", "airpath", "bridge", "--port", "0", "--wind", "4@270"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as bridge:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", bridge.stderr.readline())[1])
            with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sitl:
                sitl.settimeout(60)
                sitl.connect(("127.0.0.1", port))
                for count in range(625):
                    pwm = (1500, 1500, 1000, 0, 1650, 1635, 1650, 1635, *[0] * 8)
                    sitl.send(struct.pack("<HHI16H", 18458, 1200, count, *pwm))
                    reply = json.loads(sitl.recv(2048))
        finally:
            bridge.kill()
    assert reply["timestamp"] == pytest.approx(1)
    assert reply["position"][2] < -0.5 and reply["velocity_wind"][1] > 2
    battery = reply["battery"]
    # A quarter of the sag builds over 8.2 s.
    ohms = 0.045 * (1 - 0.25 * exp(-1 / 8.2))
    assert battery["voltage"] == pytest.approx(25.2 - ohms * battery["current"], abs=0.05)
