"""The `returns` kinds accept the same numbers in any container."""

import numpy as np
import pandas as pd
import pytest

from autograder.checks.failure import CheckFailed
from autograder.checks.returns import Returned


@pytest.mark.parametrize("container", [list, np.array, pd.DataFrame])
@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (3, 1), (2, 3)])
def test_a_matrix_keeps_its_shape(container, shape):
    assert Returned({"X": "matrix"}, container(np.ones(shape).tolist())).X.shape == shape


@pytest.mark.parametrize("container", [list, tuple, np.array, pd.Series])
def test_several_numbers_may_come_in_any_sequence(container):
    kinds = {"low": "number", "high": "number"}
    assert list(Returned(kinds, container([1.0, 2.0]))) == [1.0, 2.0]
    with pytest.raises(CheckFailed):
        list(Returned(kinds, container([1.0, 2.0, 3.0])))
