import json
from math import erf, sqrt

import numpy as np
import pytest

from airpath.core.errors import InputError
from airpath.core.random import Random, stream


def test_the_reference_sequences():
    random = Random(0)
    first = [random.bits() for _ in range(3)]
    assert first == [5987356902031041503, 7051070477665621255, 6633766593972829180]
    random.state = (1, 2, 3, 4)
    assert [random.bits() for _ in range(3)] == [41943041, 58720359, 3588806011781223]


def test_normals_have_the_right_moments_and_tail():
    random, count = Random(1), 100_000
    x = np.array([random.normal() for _ in range(count)])
    below = (1 + erf(sqrt(2))) / 2
    means_and_variances = [(x, 0, 1), (x**2, 1, 2), (x**3, 0, 15), (x**4, 3, 96)]
    for values, mean, variance in [*means_and_variances, (x < 2, below, below * (1 - below))]:
        assert abs(values.mean() - mean) < 5 * sqrt(variance / count)


def test_a_stream_resumes_between_the_two_normals_of_a_pair():
    random = Random(2**64 - 1)
    random.normal()
    resumed = Random.resume(json.loads(json.dumps(random.checkpoint())))
    assert [resumed.normal() for _ in range(5)] == [random.normal() for _ in range(5)]


def test_every_seed_and_name_is_another_stream():
    names = ["", "a", "b", "ab", "ba", "turbulence.u", "turbulence.v"]
    assert len({stream(seed, name).bits() for seed in range(200) for name in names}) == 1400


@pytest.mark.parametrize("seed", [-1, 2**64, 1.5, "1"])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="whole number from 0"):
        Random(seed)


@pytest.mark.parametrize("state", [["0"] * 4, ["1"] * 3, ["x"] * 4, None])
def test_a_bad_checkpoint_is_refused(state):
    with pytest.raises(InputError, match="random stream"):
        Random.resume({"state": state, "spare": None})
