"""Lua with real ArduPilot: the rates that scripts get, whether flights repeat, and its applets.

AIRPATH_SITL=path/to/arduplane python benchmarks/lua.py path/to/AP_Scripting/applets [PART ...]
"""

import argparse
import re
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from airpath import Flight, replay
from airpath.params import read_params

TIMER = """local calls, began = 0, nil
local function update()
  if millis() < 6000 then return update, %(ms)d end
  began = began or millis()
  local spent = (millis() - began):tofloat()
  if spent >= 6000 then
    gcs:send_text(6, string.format("asked %(ms)d ms, got %%.1f", spent / calls))
    return
  end
  calls = calls + 1
  return update, %(ms)d
end
return update()
"""
WAGGLE = """local function update()
  SRV_Channels:set_output_pwm_chan_timeout(0, 1300 + (millis() % 400):toint(), 200)
  return update, 100
end
return update()
"""
AUX, MIDDLE, HIGH = "DO_AUX_FUNCTION", 1, 2


def rates(start, folder, *_):
    for ms in (10, 20, 25, 50, 100, 200):
        (folder / f"every{ms}.lua").write_text(TIMER % {"ms": ms})
    with start(lua=folder.glob("every*.lua")) as flight:
        flight.wait(14 - flight.time_s)
    print(*sorted(filter(re.compile("asked").match, flight.messages)), sep="; ")
    print(f"{flight.result.sim_time_s / flight.result.wall_time_s:.1f} times real time")


def repeats(start, folder, *_):
    """A script that moves a servo by the clock shows any frame by which it is late."""
    (script := folder / "waggle.lua").write_text(WAGGLE)
    with start(lua=script) as flight:
        flight.wait(5)
    again = partial(replay, flight.run_dir, lua=script, report=False)
    print("first difference at", [again(out=folder / f"again{n}").diverged_at_s for n in (1, 2)])


def applets(start, _, source):
    """Three at once: one tunes the roll axis, one undoes that, and one gauges the battery."""
    names = ("VTOL-quicktune.lua", "revert_param.lua", "BattEstimate.lua")
    settings = {"QUIK_ENABLE": 1, "QUIK_AXES": 1, "PREV_ENABLE": 1, "PREV_RC_FUNC": 301}
    settings |= {"BATT_SOC_COUNT": 1, "BATT_SOC1_IDX": 1, "BATT_SOC1_NCELL": 6}
    with start(lua=[source / name for name in names], set=settings, charge=0.6) as flight:
        flight.wait(12)
        print(f"60 % of the battery shows as {flight.telemetry('SYS_STATUS').battery_remaining} %")
        gains = [flight.get_param("Q_A_RAT_RLL_D")]
        flight.take_off(10)
        flight.set_sticks(throttle=1500)
        flight.set_mode("QLOITER")
        flight.command(AUX, 300, MIDDLE)
        flight.wait_message("Tuning: DONE", timeout_s=200)
        flight.command(AUX, 300, HIGH)
        flight.wait_message("Tuning: saved")
        gains.append(flight.get_param("Q_A_RAT_RLL_D"))
        flight.command(AUX, 301, HIGH)
        flight.wait(2)
    gains.append(read_params(flight.run_dir / "final.parm")["Q_A_RAT_RLL_D"])
    print("roll D at first, tuned and reverted:", *(f"{gain:.4f}" for gain in gains))
    print(f"passed: {flight.result.passed}; events: {flight.result.events}")


def main():
    parts = {part.__name__: part for part in (rates, repeats, applets)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("applets", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all by default")
    parser.add_argument("--physics", default="jsbsim")
    arguments, numbers = parser.parse_args(), count()
    with TemporaryDirectory() as scratch:

        def start(**options):
            out = Path(scratch, f"run{next(numbers)}")
            physics = arguments.physics
            return Flight(aircraft="quadplane", physics=physics, out=out, report=False, **options)

        for name in arguments.parts or parts:
            parts[name](start, Path(scratch), arguments.applets)


if __name__ == "__main__":
    main()
