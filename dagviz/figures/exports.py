"""The files that a graph can be saved as, by extension. Write them in UTF-8."""

from collections.abc import Callable

from dagviz.figures.drawing import Drawing
from dagviz.figures.interactive import graph_page
from dagviz.figures.svg import graph_svg_file
from dagviz.figures.tikz import graph_tikz

EXPORTS: dict[str, Callable[[Drawing], str]] = {"svg": graph_svg_file, "tex": graph_tikz, "html": graph_page}
