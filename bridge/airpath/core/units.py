"""Constants. Everything in Airpath is SI unless its name says otherwise."""

GRAVITY_M_S2 = 9.80665
FOOT_M = 0.3048
INCH_M = 0.0254
KNOT_M_S = 1852 / 3600
POUND_KG = 0.45359237
POUND_FORCE_N = POUND_KG * GRAVITY_M_S2
