"""A Drawing as a LaTeX document of one TikZ figure."""

import unicodedata

from dagviz.figures.drawing import HIDDEN_DASH, Drawing, Stroke
from dagviz.figures.geometry.names import text_width
from dagviz.figures.geometry.routes import CIRCLE_RADIUS, HEAD_LENGTH, Route, head_width
from dagviz.figures.geometry.scene import FONT, Node
from dagviz.figures.plan import End, Label, file_plan
from dagviz.figures.style import BLUE, GOLD, GREEN, GREY, INK, ORANGE, PURPLE
from dagviz.graphs.marks import CIRCLE, HEAD

_POINTS_PER_UNIT = 0.6
_COLOURS = {
    INK: "dagink",
    BLUE: "dagblue",
    ORANGE: "dagorange",
    PURPLE: "dagpurple",
    GREY: "daggrey",
    GREEN: "daggreen",
    GOLD: "daggold",
}
_SMALL_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "varphi chi psi omega"
)
_CAPITAL_GREEK = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_MATHS = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ↺∞",
        f"{_SMALL_GREEK} {_CAPITAL_GREEK} circlearrowleft infty".split(),
        strict=True,
    )
)
_ESCAPES = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    # In braces, so that no two join into a dash or a quotation mark.
    **{sign: "{" + sign + "}" for sign in "-,[]"},
    **{sign: f"$\\{name}$" for sign, name in _MATHS.items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "−": "$-$",
}
_DOCUMENT = r"""\documentclass[tikz,border=6pt]{standalone}
\usepackage{iftex,amssymb}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
%(stand_ins)s\else
  \usepackage{fontspec}
\fi
\usetikzlibrary{arrows.meta,shapes.geometric}
%(colours)s
\begin{document}
\begin{tikzpicture}[x=%(unit)spt, y=-%(unit)spt, font=\sffamily,
  vertex/.style={ellipse, draw=dagink, fill=white, thick, inner sep=0pt},
  title/.style={text=dagink, align=flush center, inner sep=0pt},
  head/.style={-{Triangle[length=%(head)s, width=#1]}},
  remark/.style={fill=white, inner sep=1pt, font=\sffamily\small},
  glow/.style={preaction={draw=daggold!40, line width=10pt, solid, -}}]
%(body)s
\end{tikzpicture}
\end{document}
"""


def tex_text(text: str) -> str:
    """Text that LaTeX prints as it is."""
    composed = unicodedata.normalize("NFC", text)
    return "".join(_ESCAPES.get(sign, sign if sign.isprintable() else " ") for sign in composed)


def graph_tikz(drawing: Drawing) -> str:
    plan = file_plan(drawing)
    lines = [_edge(stroke, route) for stroke, route in plan.edges]
    lines += map(_label, plan.labels)
    lines += (_circle(end) for end in plan.ends if end.mark == CIRCLE)
    lines += (line for i, node in enumerate(plan.nodes) for line in _node(i, node, drawing))
    body = "\n".join(f"  {line}" for line in lines)
    colours = [rf"\definecolor{{{name}}}{{HTML}}{{{code[1:].upper()}}}" for code, name in _COLOURS.items()]
    return _DOCUMENT % {
        "stand_ins": _stand_ins(body),
        "colours": "\n".join(colours),
        "unit": _POINTS_PER_UNIT,
        # TikZ turns a head round if it is longer than the last step of its path.
        "head": _length(HEAD_LENGTH - 1),
        "body": body,
    }


def _stand_ins(body: str) -> str:
    """pdfLaTeX stops at a letter that it does not know, so such a letter prints as its code there."""
    return "".join(
        rf"  \ifcsname u8:\detokenize{{{sign}}}\endcsname\else"
        rf"\DeclareUnicodeCharacter{{{ord(sign):04X}}}{{[U+{ord(sign):04X}]}}\fi" + "\n"
        for sign in sorted(set(body))
        if ord(sign) > 0xFF
    )


def _length(units: float) -> str:
    return f"{_POINTS_PER_UNIT * units:.1f}pt"


def _at(point: complex) -> str:
    return f"({point.real:.1f},{point.imag:.1f})"


def _node(index: int, node: Node, drawing: Drawing) -> tuple[str, str]:
    """The name is a node of its own, so that no font can change the size of the ellipse."""
    size = f"minimum width={_length(2 * node.rx)}, minimum height={_length(2 * node.ry)}"
    size += f", draw={_COLOURS[BLUE]}, line width=2.5pt" if index in drawing.ringed else ""
    size += f", fill={_COLOURS[GREY]}!60" if index in drawing.shaded else ""
    size += f", {_dashes(HIDDEN_DASH)}" if index in drawing.hidden else ""
    *upper, last = node.lines
    name = "".join(
        tex_text(line) + (r"\allowbreak{}" if line[-1] != " " else "") for line in upper
    ) + tex_text(last)
    width = f", text width={_length(FONT * max(map(text_width, node.lines)))}" if upper else ""
    return (
        rf"\node[vertex, {size}] (n{index}) at {_at(node.centre)} {{}};",
        rf"\node[title{width}] at (n{index}) {{{name}}};",
    )


def _edge(stroke: Stroke, route: Route) -> str:
    options = [_COLOURS[stroke.colour], f"line width={_length(stroke.width)}"]
    if stroke.first_mark == HEAD:
        tip = f"{{Triangle[length={_length(HEAD_LENGTH - 1)}, width={_length(head_width(stroke.width))}]}}"
        options.append(f"{tip}-{tip}")
    elif stroke.directed:
        options.append(f"head={_length(head_width(stroke.width))}")
    if stroke.dash:
        options.append(_dashes(stroke.dash))
    if stroke.opacity < 1:
        options.append(f"opacity={stroke.opacity}")
    if stroke.glow:
        options.append("glow")
    rim, neck, *_, tip = map(_at, route.points)
    curves = "".join(" .. controls {} and {} .. {}".format(*map(_at, curve)) for curve in route.curves)
    path = f"{rim} -- {neck}{curves} -- {tip}" if curves else f"{rim} -- {tip}"
    return rf"\draw[{', '.join(options)}] {path}; % n{stroke.source} to n{stroke.target}"


def _dashes(dash: str) -> str:
    on, off = (_length(float(length)) for length in dash.split())
    return f"dash pattern=on {on} off {off}"


def _circle(end: End) -> str:
    look = f"{_COLOURS[end.stroke.colour]}, fill=white, line width={_length(2.2)}"
    look += f", draw opacity={end.stroke.opacity}" if end.stroke.opacity < 1 else ""
    return rf"\draw[{look}] {_at(end.route.mark_centre)} circle[radius={_length(CIRCLE_RADIUS)}];"


def _label(label: Label) -> str:
    return rf"\node[remark, text={_COLOURS[label.colour]}] at {_at(label.centre)} {{{tex_text(label.text)}}};"
