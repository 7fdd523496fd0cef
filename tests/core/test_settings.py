import numpy as np
import pytest

from clansqt.core.errors import UserError
from clansqt.model.forces import Forces


@pytest.mark.parametrize(
    "wrong", [{"repulsion_exponent": 1.5}, {"gravity": "1"}, {"gravity": np.nan}, {"gravity": -1}, {"dims": 4}]
)
def test_a_value_that_does_not_fit_is_refused(wrong):
    with pytest.raises(UserError, match="must be"):
        Forces(**wrong)


def test_numbers_take_their_options_type():
    forces = Forces(repulsion_exponent=2.0, gravity=np.float32(2), dims=np.int64(2))
    assert [type(each) for each in (forces.repulsion_exponent, forces.gravity, forces.dims)] == [int, float, int]
