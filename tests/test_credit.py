"""What the data say, and what the user said."""

import dagviz


def test_a_figure_takes_probabilities_and_says_which_they_are():
    rows = dagviz.preset("chain").sample(1000)
    result = dagviz.fit(rows)
    figure = result.figure(dagviz.posterior(rows, draws=500))
    assert figure.svg.count(" · &gt;99%<") == 2 and "probability" in figure.caption
    assert "resample" not in figure.caption and "resample" in result.figure(dagviz.bootstrap(rows, 2)).caption
