"""Record sim/logs/example.bin: real ArduPilot flies the calibration mission, in simulation.

Usage: AIRPATH_SITL=... python benchmarks/log_example.py FOLDER [jsbsim|native]

The log is thinned to the messages that Airpath reads. Those that are kept are unchanged.
"""

import re
import sys
from pathlib import Path

from pymavlink.DFReader import DFReader_binary

from airpath.core.assets import asset
from airpath.flight.fly import fly

PERIODS_S = {
    **dict.fromkeys(("ARM", "CMD", "MODE", "MSG", "ORGN", "PARM", "VER"), 0.0),
    **dict.fromkeys(("ARSP", "ATT", "BAT", "CTUN", "IMU", "QTUN", "RCOU", "XKF1"), 0.2),
    **dict.fromkeys(("BARO", "GPS", "POS", "STAT", "XKF2"), 1.0),
    "SIM": 10.0,
}


def thin(source: Path) -> bytes:
    reader, kept, last = DFReader_binary(str(source)), [], {}
    while message := reader.recv_msg():
        name = message.get_type()
        if name == "FMT":
            keep = message.Name in ("FMT", *PERIODS_S)
        elif name not in PERIODS_S or getattr(message, "I", 0) or getattr(message, "C", 0):
            keep = False
        elif PERIODS_S[name]:
            slot = message.TimeUS // (1e6 * PERIODS_S[name])
            keep, last[name] = slot != last.get(name), slot
        else:
            # SITL announces the host's machine ID as its serial number.
            keep = not re.fullmatch("[0-9a-f]{32}", getattr(message, "Message", ""))
        if keep:
            kept.append(reader.data_map[reader.offset - message.fmt.len : reader.offset])
    return b"".join(kept)


if __name__ == "__main__":
    run = Path(sys.argv[1])
    if not run.exists():
        aircraft = asset("sim", "logs", "_example-aircraft.toml")
        gusts = {"severity": "light", "scale": 0.5}
        air = {"wind": {"speed_m_s": 2, "from_deg": 270, "turbulence": gusts}, "seed": 3}
        air["physics"] = (sys.argv[2:] or [None])[0]
        fly(aircraft=aircraft, mission="calibration", autopilot="ardupilot", out=run, **air)
    asset("sim", "logs", "example.bin").write_bytes(thin(run / "flight.BIN"))
