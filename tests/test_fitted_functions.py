import numpy as np

from dagviz.ui.solver.function_charts import dependence, in_raw_units


def test_the_dependence_of_a_linear_function_is_its_line_in_any_units():
    values = np.random.default_rng(0).normal([1, 5, -2], [1, 3, 10], (200, 3))
    weights = np.array([[0, 0, 2.0], [0, 0, -1], [0, 0, 0]])
    scales = values.std(axis=0)
    standardized = in_raw_units(lambda rows: rows @ (weights * scales[:, None] / scales), values)
    for predict in (lambda rows: rows @ weights, standardized):
        x, y = dependence(predict, values, (0, 2))
        np.testing.assert_allclose(np.diff(y) / np.diff(x), 2)
