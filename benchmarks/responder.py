"""The yardstick: a physics server that computes nothing. Run as `responder.py RATE_HZ`."""

import socket
import sys

PARKED = (
    b'\n{"timestamp":%r,"imu":{"gyro":[0,0,0],"accel_body":[0,0,-9.80665]},"position":[0,0,0],'
    b'"attitude":[0,0,0],"velocity":[0,0,0],"airspeed":0,"battery":{"voltage":25,"current":0}}\n'
)


def main() -> None:
    step_s = 1 / int(sys.argv[1]) + 1e-11
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        print(f"waiting on UDP 127.0.0.1:{udp.getsockname()[1]}", file=sys.stderr, flush=True)
        while True:
            packet, sender = udp.recvfrom(128)
            count = int.from_bytes(packet[4:8], "little")
            udp.sendto(PARKED % ((count + 1) * step_s), sender)


if __name__ == "__main__":
    main()
