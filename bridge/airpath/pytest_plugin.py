"""The `start_flight` fixture. Every pytest run loads this, so it imports nothing heavy."""

import re
import shlex
import shutil
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from airpath.flight.fly import Flight


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("airpath")
    group.addoption("--airpath-sitl", metavar="PATH", help="the arduplane SITL binary to fly")
    group.addoption(
        "--airpath-runs", metavar="DIR", default="runs", help="where runs are kept (default: runs)"
    )
    group.addoption("--airpath-keep", action="store_true", help="keep passing tests' runs too")


class _Flights:
    """The flights of one test. They fly in a scratch folder, and move out of it to be kept."""

    def __init__(self, item: pytest.Item, scratch: Path) -> None:
        self._item, self._scratch = item, scratch
        self._flights: list[Flight] = []

    def start(self, scenario: Any = None, **options: Any) -> "Flight":
        from airpath.flight.fly import Flight

        if "out" in options:
            raise TypeError("start_flight chooses the run folder; see --airpath-runs")
        out = self._scratch / str(len(self._flights) + 1)
        defaults = {"sitl": self._item.config.getoption("airpath_sitl"), "report": False}
        flight = Flight(scenario, out=out, **defaults | options)
        self._flights.append(flight)
        return flight.__enter__()

    def end(self, error: BaseException | None, keep: bool) -> list[str]:
        """Stop every flight, and give a few lines about each one that is kept."""
        flights, self._flights = [flight for flight in self._flights if flight.has_begun], []
        with ExitStack() as stack:
            for flight in flights:
                stack.callback(flight.__exit__, type(error) if error else None, error, None)
        return [self._keep(flight) for flight in flights if keep and flight.has_result]

    def _keep(self, flight: "Flight") -> str:
        from airpath.report.flight import write_flight_report

        config, result = self._item.config, flight.result
        runs = config.invocation_params.dir / config.getoption("airpath_runs")
        runs.mkdir(parents=True, exist_ok=True)
        name = re.sub(r"\W+", "-", self._item.name, flags=re.ASCII)[:80].strip("-")
        folder = Path(mkdtemp(prefix=f"{datetime.now():%Y%m%d-%H%M%S}-{name}-", dir=runs))
        shutil.copytree(flight.run_dir, folder, dirs_exist_ok=True)
        return (
            f"{result.firmware or 'The built-in pilot'} flew {result.sim_time_s:g} s, "
            f"and last said: {'; '.join(flight.messages[-3:]) or 'nothing'}\n"
            f"Report: {write_flight_report(folder)}\n"
            f"Replay: airpath replay {shlex.quote(str(folder))}"
        )


_FLIGHTS = pytest.StashKey[_Flights]()


@pytest.fixture
def start_flight(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Callable[..., "Flight"]]:
    """Starts an `airpath.Flight` with the arguments given. It is kept if the test fails."""
    scratch = tmp_path_factory.mktemp("flights")
    flights = request.node.stash[_FLIGHTS] = _Flights(request.node, scratch)
    yield flights.start
    flights.end(None, keep=request.config.getoption("airpath_keep"))
    shutil.rmtree(scratch)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and call.when != "teardown" and _FLIGHTS in item.stash:
        error = call.excinfo.value if call.excinfo else None
        report.sections += [("airpath", text) for text in item.stash[_FLIGHTS].end(error, True)]
    return report
