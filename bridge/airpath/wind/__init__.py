"""Mean wind, turbulence, discrete gusts and measured wind, alone or in a flight."""

from airpath.wind.air import Air, AirSample
from airpath.wind.gusts import GustSpec
from airpath.wind.mean import parse_wind
from airpath.wind.scales import Scales
from airpath.wind.spec import WindSpec
from airpath.wind.turbulence import TurbulenceSpec

__all__ = ["Air", "AirSample", "GustSpec", "Scales", "TurbulenceSpec", "WindSpec", "parse_wind"]
