"""Any flight as one table, and the phases and steady figures found in it."""

from airpath.logs.measure import Measured, measure
from airpath.logs.read import read_log
from airpath.logs.table import FlightLog

__all__ = ["FlightLog", "Measured", "measure", "read_log"]
