"""What differs between SITL's log and a flight controller's, and how much.

`Traits.drawn` is hardware that was set up by the manual's test-flight card. Its sizes are assumed,
but for the accelerometer's bias and the vibration, which follow three public logs of the Quiver
quadcopter (Arrow-air/project-quiver).
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.signal import lfilter
from scipy.spatial.transform import Rotation

from hardware.dataflash import Log, Table

ACCEL, GYRO, QUATERNION = (
    ("AccX", "AccY", "AccZ"),
    ("GyrX", "GyrY", "GyrZ"),
    ("Q1", "Q2", "Q3", "Q4"),
)
REAL_OVER_SITL_RATIO = (2 / 1.225) / 1.99
# A flight controller with LOG_FILE_RATEMAX at 10, as a slow card needs.
ORDINARY_RATE_HZ = 10
EVENTS = ("PARM", "MSG", "VER", "ARM", "MODE", "EV", "CMD", "MISE", "ORGN", "FNCE", "RALY")
ROTOR_HZ_AT_FULL_DUTY = 170.0
ACCEL_FILTER_HZ = 20.0


@dataclass(frozen=True)
class Traits:
    """With the defaults, only the signs of SITL are removed."""

    seed: int = 0
    trim_deg: tuple = (0.0, 0.0)
    """The board's roll and pitch in the airframe, which AHRS_TRIM records."""
    orientation: int = 0
    level_error_deg: tuple = (0.0, 0.0)
    """How the aircraft leant when it was levelled, which nothing records."""
    true_ratio: bool = False
    second_pitot: bool = False
    """The primary is then the second sensor, which has another ratio; the first reads low."""
    airspeed_scale: float = 1.0
    pitot_offset_pa: float = 0.0
    accel_bias_m_s2: tuple = (0.0, 0.0, 0.0)
    gyro_bias_deg_s: tuple = (0.0, 0.0, 0.0)
    pressure_scale: float = 1.0
    current_scale: float = 1.0
    current_offset_a: float = 0.0
    voltage_scale: float = 1.0
    noise: float = 0.0
    """1 is the usual amount, on every sensor and estimate."""
    vibration_m_s2: tuple = (0.0, 0.0, 0.0)
    """RMS in a hover, before the filter."""
    batteries: str = "one"
    """Or two monitors on one bus: `parallel`, or `split` between lift and forward motors."""
    motor_pwm_us: tuple | None = None
    pwm_by_channel: bool = False
    """Whether that range is each channel's own, with Q_M_PWM_TYPE 8."""
    throttle_pwm_us: tuple | None = None
    rate_hz: float | None = None
    gaps: tuple = ()
    """Each one's start, as a share of the log, and its length in seconds."""

    @classmethod
    def drawn(cls, seed, errors=1.0):
        """`errors` scales what no log records."""
        random = np.random.default_rng([seed, 1])

        def normal(sigma, count=None):
            return (
                random.normal(0, sigma) if count is None else tuple(random.normal(0, sigma, count))
            )

        ranges = (None, (1100, 1900), (1050, 1940))
        return cls(
            seed=seed,
            trim_deg=normal(1.5, 2),
            orientation=int(random.choice([0, 2, 4, 8])),
            level_error_deg=normal(0.3 * errors, 2),
            true_ratio=True,
            second_pitot=random.random() < 0.2,
            airspeed_scale=1 + normal(0.005 * errors),
            pitot_offset_pa=normal(2.0 * errors),
            accel_bias_m_s2=normal(0.05 * errors, 3),
            gyro_bias_deg_s=normal(0.1 * errors, 3),
            pressure_scale=1 + normal(0.003 * errors),
            current_scale=1 + normal(0.02 * errors),
            current_offset_a=normal(0.2 * errors),
            voltage_scale=1 + normal(0.003 * errors),
            noise=1.0,
            vibration_m_s2=tuple(np.array([0.8, 0.9, 2.1]) * random.uniform(1, 5)),
            batteries=str(random.choice(["one", "parallel", "split"])),
            motor_pwm_us=ranges[random.integers(3)],
            pwm_by_channel=random.random() < 0.5,
            throttle_pwm_us=ranges[random.integers(3)],
            rate_hz=ORDINARY_RATE_HZ,
            gaps=tuple(zip(random.uniform(0.1, 0.9, 3), random.uniform(0.5, 4, 3), strict=True)),
        )

    def but(self, **changes):
        return replace(self, **changes)


def with_traits(source, traits):
    """A new log. It needs ArduPlane 4.6's messages or later, with 1000 to 2000 us motors."""
    log = Log(
        {name: table.where(slice(None)) for name, table in source.items() if name[:3] != "SIM"}
    )
    log.set_params(**{name: None for name in log.params if name.startswith("SIM_")})
    _thin(log, traits)
    steps = (_vibrate, _mount, _estimator_noise, _pitot, _batteries, _pwm)
    for index, step in enumerate(steps):
        step(log, traits, np.random.default_rng([traits.seed, 2, index]))
    return log


def _thin(log, traits):
    end_s = log["ATT"].time_s[-1]
    for name, table in log.items():
        if name in EVENTS:
            continue
        time_s = table.time_s
        keep = np.ones(len(time_s), bool)
        if traits.rate_hz:
            # The first record of each period, for every instance.
            instance = next(
                (table[x] for x in ("I", "C", "Inst", "Instance", "IMU") if x in table), 0
            )
            _, first = np.unique(
                np.floor(time_s * traits.rate_hz) * 64 + instance, return_index=True
            )
            keep = np.isin(np.arange(len(time_s)), first)
        for share, length_s in traits.gaps:
            keep &= (time_s < share * end_s) | (time_s > share * end_s + length_s)
        log[name] = table.where(keep)


def _vectors(table, names):
    return np.transpose([table[name] for name in names])


def _put(table, names, vectors):
    table.update(zip(names, vectors.T, strict=True))


def _channels(log, functions):
    return [n for n in range(1, 15) if log.params.get(f"SERVO{n}_FUNCTION") in functions]


def _lift_duty(log, time_s):
    outputs = log["RCOU"]
    motors = [outputs[f"C{n}"] for n in _channels(log, range(33, 41))] or [0 * outputs.time_s]
    return np.interp(time_s, outputs.time_s, np.clip(np.mean(motors, axis=0) / 1000 - 1, 0, 1))


def _vibrate(log, traits, random):
    """A tone at the rotors' speed, which the log's slow sampling folds down."""
    if not any(traits.vibration_m_s2):
        return
    imu = log["IMU"]
    (forward, *_), outputs = _channels(log, (70,)), log["RCOU"]
    pushing = np.interp(
        imu.time_s, outputs.time_s, np.maximum(outputs[f"C{forward}"] / 1000 - 1, 0)
    )
    duty = np.maximum(_lift_duty(log, imu.time_s), 0.5 * pushing)
    level = np.outer(duty / 0.6, traits.vibration_m_s2)
    rotor_hz = ROTOR_HZ_AT_FULL_DUTY * duty
    turns = np.cumsum(rotor_hz * np.diff(imu.time_s, prepend=imu.time_s[0]))
    passed = 1 / np.sqrt(1 + (rotor_hz / ACCEL_FILTER_HZ) ** 4)
    tone = np.sqrt(2) * np.sin(2 * np.pi * (turns[:, None] + random.random(3)))
    _put(imu, ACCEL, _vectors(imu, ACCEL) + level * passed[:, None] * tone)
    first = imu["I"] == 0
    columns = {"TimeUS": imu["TimeUS"][first], "IMU": imu["I"][first]}
    log["VIBE"] = Table("QBfff", columns)
    _put(log["VIBE"], ("VibeX", "VibeY", "VibeZ"), level[first])


def _wander(random, time_s, sigma, memory_s):
    """An error that drifts, at these times."""
    steps_s = np.arange(time_s.min(), time_s.max() + 0.2, 0.1)
    kept = np.exp(-0.1 / memory_s)
    noise = random.standard_normal(len(steps_s)) * np.sqrt(1 - kept**2)
    drift, _ = lfilter([1], [1, -kept], noise, zi=[random.standard_normal()])
    return sigma * np.interp(time_s, steps_s, drift)


def _tilt(roll_deg, pitch_deg):
    return Rotation.from_euler("ZYX", [0, pitch_deg, roll_deg], degrees=True)


def _mount(log, traits, random):
    """AHRS_ORIENTATION is applied before anything is logged, so only the parameter shows it."""
    roll_rad, pitch_rad = np.radians(traits.trim_deg)
    log.set_params(AHRS_TRIM_X=roll_rad, AHRS_TRIM_Y=pitch_rad, AHRS_ORIENTATION=traits.orientation)
    levelled = _tilt(*traits.level_error_deg)
    board = levelled * _tilt(*traits.trim_deg)
    imu = log["IMU"]
    for names, bias, noise in (
        (ACCEL, traits.accel_bias_m_s2, 0.05),
        (GYRO, np.radians(traits.gyro_bias_deg_s), 0.005),
    ):
        sensed = board.inv().apply(_vectors(imu, names)) + bias
        _put(imu, names, sensed + random.normal(0, traits.noise * noise, sensed.shape))
    for name, bias_deg_s in zip(("GX", "GY", "GZ"), traits.gyro_bias_deg_s, strict=True):
        log["XKF1"][name] = log["XKF1"][name] + bias_deg_s

    table, angles = log["ATT"], ("Yaw", "Pitch", "Roll")
    drifts_deg = [_wander(random, table.time_s, traits.noise * x, 20) for x in (0.15, 0.15, 1.0)]

    def estimated(attitude, time_s):
        drift = np.transpose([np.interp(time_s, table.time_s, part) for part in drifts_deg])
        return Rotation.from_rotvec(drift, degrees=True) * attitude

    true = Rotation.from_euler("ZYX", _vectors(table, angles), degrees=True)
    attitude = estimated(true, table.time_s)
    # The EKF's angles are the board's less the trim. The VTOL controller's view is exact.
    plain = (attitude * board).as_euler("ZYX", degrees=True) - [0, *traits.trim_deg[::-1]]
    view = (attitude * levelled).as_euler("ZYX", degrees=True)
    _put(table, angles, np.where(_lift_duty(log, table.time_s)[:, None] > 0, view, plain))
    table["Yaw"] = table["Yaw"] % 360
    if "XKQ" in log:
        true = Rotation.from_quat(np.roll(_vectors(log["XKQ"], QUATERNION), -1, axis=1))
        logged = (estimated(true, log["XKQ"].time_s) * board).as_quat()
        _put(log["XKQ"], QUATERNION, np.roll(logged, 1, axis=1))


def _estimator_noise(log, traits, random):
    for name, field, sigma, memory_s in (
        *(("XKF1", axis, 0.05, 2) for axis in ("VN", "VE", "VD")),
        ("POS", "RelHomeAlt", 0.3, 60),
        ("BARO", "Press", 3.0, 1),
    ):
        table = log[name]
        table[field] = table[field] + _wander(random, table.time_s, traits.noise * sigma, memory_s)
    log["BARO"]["Press"] = log["BARO"]["Press"] * traits.pressure_scale


def _pitot(log, traits, random):
    table, flown_ratio = log["ARSP"], log.params["ARSPD_RATIO"]
    ratio = flown_ratio * (REAL_OVER_SITL_RATIO if traits.true_ratio else 1)
    pressure_pa = (traits.airspeed_scale * table["Airspeed"]) ** 2 / ratio + traits.pitot_offset_pa
    pressure_pa = np.abs(pressure_pa + random.normal(0, traits.noise, len(pressure_pa)))
    table |= {"DiffPress": pressure_pa, "Airspeed": np.sqrt(pressure_pa * ratio)}
    log.set_params(ARSPD_RATIO=ratio)
    if traits.second_pitot:
        table["Pri"] = 0 * table["Pri"] + 1
        second = table.where(slice(None))
        second["I"] = second["I"] + 1
        table |= {"DiffPress": 0.5 * pressure_pa, "Airspeed": np.sqrt(0.5 * pressure_pa * 2.9)}
        log["ARSP"] = table.joined(second)
        log.set_params(ARSPD_RATIO=2.9, ARSPD2_RATIO=ratio, ARSPD2_TYPE=1, ARSPD_PRIMARY=1)


def _batteries(log, traits, random):
    table = log["BAT"]
    count, current_a = len(table.time_s), traits.current_scale * table["Curr"]
    first = {"one": 1.0, "parallel": 0.53, "split": _lift_duty(log, table.time_s) > 0.05}
    shares = [first[traits.batteries], 1.0 - first[traits.batteries]]
    monitors = []
    for index, share in enumerate(shares[: 1 if traits.batteries == "one" else 2]):
        monitor = table.where(slice(None))
        noise_v, noise_a = random.normal(0, traits.noise, (2, count)) * [[0.02], [0.1]]
        offset_a = traits.current_offset_a if index == 0 else 0.0
        monitor |= {"Inst": table["Inst"] + index, "Curr": share * current_a + offset_a + noise_a}
        monitor |= {
            name: traits.voltage_scale * table[name] + noise_v for name in ("Volt", "VoltR")
        }
        monitors.append(monitor)
    log["BAT"] = monitors[0].joined(monitors[1]) if len(monitors) > 1 else monitors[0]
    log.set_params(BATT2_MONITOR=4 * (len(monitors) - 1))


def _pwm(log, traits, random):
    outputs = log["RCOU"]
    for functions, limits_us in (
        (range(33, 41), traits.motor_pwm_us),
        ((70,), traits.throttle_pwm_us),
    ):
        if limits_us is None:
            continue
        low_us, high_us = limits_us
        for number in _channels(log, functions):
            pwm_us = outputs[f"C{number}"]
            scaled_us = low_us + (pwm_us - 1000) * (high_us - low_us) / 1000
            outputs[f"C{number}"] = np.where(pwm_us > 0, scaled_us, 0)
            if 70 in functions or traits.pwm_by_channel:
                log.set_params(**{f"SERVO{number}_MIN": low_us, f"SERVO{number}_MAX": high_us})
        if 70 not in functions:
            shared = {"Q_M_PWM_MIN": low_us, "Q_M_PWM_MAX": high_us}
            log.set_params(**({"Q_M_PWM_TYPE": 8} if traits.pwm_by_channel else shared))
