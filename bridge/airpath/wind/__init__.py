"""Mean wind, turbulence, discrete gusts and measured wind, alone or in a flight."""

from airpath.wind.air import Air, AirSample
from airpath.wind.field import GustField, sample_turbulence
from airpath.wind.generator import DrydenGenerator
from airpath.wind.gusts import GustSpec
from airpath.wind.mean import parse_wind
from airpath.wind.measured import MeasuredSpec
from airpath.wind.record import WindRecord, read_record
from airpath.wind.scales import Scales
from airpath.wind.spec import WindSpec
from airpath.wind.spectra import autocorrelation, sampled_spectrum, spectrum
from airpath.wind.turbulence import TurbulenceSpec

__all__ = [
    "Air",
    "AirSample",
    "DrydenGenerator",
    "GustField",
    "GustSpec",
    "MeasuredSpec",
    "Scales",
    "TurbulenceSpec",
    "WindRecord",
    "WindSpec",
    "autocorrelation",
    "parse_wind",
    "read_record",
    "sample_turbulence",
    "sampled_spectrum",
    "spectrum",
]
