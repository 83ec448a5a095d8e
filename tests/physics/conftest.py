import pytest

from airpath.flight.scenario import load_scenario
from airpath.flight.setup import Setup


@pytest.fixture
def physics():
    """Makes the default aircraft's physics, with a scenario's options."""

    def make(**options):
        return Setup.of(load_scenario(**options)).new_physics()

    return make
