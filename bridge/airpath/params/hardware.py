"""Which parameters describe one flight controller or simulator, and so do not carry into SITL."""

import re
from collections.abc import Mapping

# With these SITL would listen or send beyond its own links. A script may open sockets too.
_PORTS = r"""
    NET_.* | CAN_.* | DDS_.* | SERIAL(_PASS.*|\d+_(PROTOCOL|OPTIONS))
    | SIM_(CAN|JSON|SHIP|SLUP|TETH|OH|ADSB|AIS)_.*
"""
_SCRIPTS = r"SCR_.*"
# Of a simulator's own settings, only its wind and its sensors' noise and faults mean the same here.
_SIMULATED = r"""
    WIND_.* | ARSPD_(CPR?|RND|FAIL.*|PITOT|SIGN) | VIB_.* | DRIFT_.* | RC_FAIL
    | (ACC|GYR|MAG)\d?_(RND|BIAS_.|FAIL.*) | ACCEL\d_FAIL | GYR\d_SCALE_. | MAG_(MOT|ALY)_.*
    | BAR[O\d]_(RND|DRIFT|GLITCH|FREEZE|DISABLE|DELAY|WCF_.*)
    | GPS\d?_(ACC|NOISE|NUMSATS|GLI?TCH_.|VERR_.|DRI?FTALT|BYTELOSS?|JAM|LAG_MS|HZ|DISABLE|ENABLE)
"""
_GROUPS = {
    "arming checks": r"ARMING_(CHECK|SKIPCHK|REQUIRE)",
    "ports and networks": rf"""
        {_PORTS} | SERIAL.* | MSP_.* | FRSKY_.* | NMEA_.* | TELEM_DELAY | SR\d_.* | MAV\d+_.*
        | SYSID_.* | MAV_(SYSID|GCS_SYSID.*|OPTIONS|TELEM_DELAY)
    """,
    "board": r"""
        BRD_.* | AHRS_(ORIENTATION|CUSTOM_.*|TRIM_.|ORIGIN_.*) | CUST_ROT.* | FORMAT_VERSION
        | HIL_.* | SCHED_DEBUG | LOG_(BACKEND_TYPE|FILE_.*|MAV_.*|BLK_.*|DISARMED|REPLAY)
    """,
    "Lua scripts": _SCRIPTS,
    "inertial sensors": r"""
        INS\d?_(ACC|GYR)\d?(_ID|_?OFFS_.|_?SCAL_.|_CALTEMP) | INS\d?_(POS\d?_.|USE\d?|TCAL.*)
        | INS_(PRODUCT_ID|ENABLE_MASK|FAST_SAMPLE|GYRO_RATE|GYR_CAL|ACC_BODYFIX|TRIM_OPTION)
        | INS_(LOG_BAT_.*|RAW_LOG_OPT) | EK[23]_(IMU_MASK|AFFINITY|PRIMARY)
    """,
    "choice of estimator": r"AHRS_EKF_TYPE | EK[23F]_ENABLE | EK3_SRC.* | EAHRS_.*",
    "compass, barometer and GPS": r"COMPASS_.* | MAG_ENABLE | BARO.* | GND_.* | GPS\d?_.*",
    "airspeed sensor": r"""
        ARSPD_(TYPE|PIN|BUS|DEVID|OFFSET|SKIP_CAL|PSI_RANGE|TUBE_ORDE?R|PRIMARY) | ARSPD\d_.*
    """,
    "battery monitor": r"""
        BATT_(MONITOR|.*_PIN|VOLT_MULT|AMP_PERVO?LT|AMP_OFFSET|VLT_OFFSET|CURR_MULT|SERIAL_NUM)
        | BATT_(I2C_.*|BUS|CHANNEL|SUM_MASK|MAX_AMPS|MAX_VOLT|SHUNT|ESC_.*|FL_.*|OPTIONS)
        | BATT[2-9A-G]_.* | Q_M_BAT_IDX | FWD_BAT_IDX
    """,
    "output protocol": r"""
        SERVO_(BLH|DSHOT|SBUS|VOLZ|ROB|FTW|GPIO)_.* | SERVO_(RATE|32_ENABLE) | ESC_.*
        | Q_(M_PWM_TYPE|RC_SPEED|ESC_CAL|TKOFF_RPM_M..) | ONESHOT_MASK
    """,
    "radio": r"""
        RC\d+_.* | RC_(?!FS_TIMEOUT).* | RCMAP_.* | RSSI_.* | FLTMODE.* | INITIAL_MODE
        | THR_FS_VALUE | TUNE_.* | OVERRIDE_CHAN
    """,
    "rangefinders": r"RNGFND.*",
    "other devices": r"""
        (RPM|RELAY|CAM|MNT|OSD|PRX|TEMP).* | (NTF|BTN|FLOW|ADSB|AVD|ICE|EFI|GEN|GRIP)_.*
        | (CHUTE|VISO|BCN|PLND|VTX|DID|AIS|LGR|KDE|AFS|FFT)_.*
    """,
    # The simulated throw waits for the throttle, which with these would wait for the throw.
    "launch detection": r"TKOFF_(THR_MINACC|THR_MINSPD|ACCEL_CNT)",
    "terrain data": r"TERRAIN_.* | SIM_TERRAIN",
    "counters": r"STAT_.* | SYS_NUM_RESETS | (MIS|FENCE|RALLY)_TOTAL",
    "another simulator": rf"SIM_(?!({_SIMULATED})$).*",
}
# What carries over once the scenario has such a thing, and what it then starts from.
WITH_EQUIPMENT = {
    # A board's heap says nothing of what its scripts need on a 64-bit computer.
    "scripts": (
        re.compile(r"SCR_(USER\d|VM_I_COUNT|DEBUG_OPTS|(LD|RUN)_CHECKSUM)"),
        {"SCR_ENABLE": 1.0, "SCR_HEAP_SIZE": 2.0**21},
    ),
    "terrain": (re.compile(r"TERRAIN_(?!OPTIONS).*"), {"TERRAIN_ENABLE": 1.0}),
    # A servo trigger needs no output, and reports each photo as every kind of camera does.
    "camera": (
        re.compile(r"CAM_(MAX_ROLL|AUTO_ONLY)|CAM1_(TRIGG_DIST|INTRVAL_MIN|DURATION)"),
        {"CAM1_TYPE": 1.0},
    ),
    "second battery": (
        re.compile(r"BATT2_(MONITOR|CAPACITY|WATT_MAX|(LOW|CRT|FS|ARM)_.*)|(Q_M|FWD)_BAT_IDX"),
        {},
    ),
    # The simulated camera is at the CG, square to the body, and speaks MAVLink.
    "beacon": (
        re.compile(r"PLND_(?!TYPE|BUS|YAW_ALIGN|CAM_POS|ORIENT).*"),
        {"PLND_ENABLED": 1.0, "PLND_TYPE": 1.0},
    ),
}
_PATTERNS = {reason: re.compile(names, re.VERBOSE) for reason, names in _GROUPS.items()}
_OPENS_PORTS = re.compile(f"{_PORTS} | {_SCRIPTS}", re.VERBOSE | re.IGNORECASE)
NOTCH_MODE = r"INS_HNTC[H2-4]_MODE"
NOTCH_MODES_WITHOUT_SENSORS = (0, 1)


def why_aside(name: str, value: float) -> str | None:
    """The kind of hardware that a parameter belongs to, or None when it is kept."""
    if name in ("Q_M_PWM_MIN", "Q_M_PWM_MAX") and value == 0:
        return "output protocol"  # Old firmware's "unset", with which today's will not arm.
    if re.fullmatch(NOTCH_MODE, name) and value not in NOTCH_MODES_WITHOUT_SENSORS:
        return "other devices"
    return next((reason for reason, names in _PATTERNS.items() if names.fullmatch(name)), None)


def set_aside(params: Mapping[str, float]) -> tuple[dict[str, float], dict[str, float]]:
    """Split parameters into those to fly with and those that belong to the hardware."""
    aside = {name: value for name, value in params.items() if why_aside(name, value)}
    return {name: value for name, value in params.items() if name not in aside}, aside


def opens_ports(name: str) -> bool:
    """Whether SITL must never get this parameter, even from someone who sets it by name."""
    return bool(_OPENS_PORTS.fullmatch(name))
