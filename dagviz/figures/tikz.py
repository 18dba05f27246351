"""A Drawing as a LaTeX document of one TikZ figure."""

import unicodedata

from dagviz.figures.drawing import Drawing, Node, Stroke, control_point
from dagviz.figures.style import BLUE, GOLD, GREY, INK, ORANGE, PURPLE, number

_COLOURS = {
    INK: "dagink",
    BLUE: "dagblue",
    ORANGE: "dagorange",
    PURPLE: "dagpurple",
    GREY: "daggrey",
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
\begin{tikzpicture}[x=0.6pt, y=-0.6pt, font=\sffamily, >=Stealth,
  vertex/.style={ellipse, draw=dagink, text=dagink, fill=white, thick, inner sep=1pt, minimum size=26pt},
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
    view = drawing.scene
    lines = [
        rf"\node[vertex] (n{i}) at ({node.x:.1f},{node.y:.1f}) {{{tex_text(node.name)}}};"
        for i, node in enumerate(view.nodes)
    ]
    lines += [_edge(view.nodes, stroke) for stroke in drawing.strokes()]
    if drawing.noise_variances is not None:
        for i, (node, variance) in enumerate(zip(view.nodes, drawing.noise_variances, strict=True)):
            side, anchor = ("above", "north") if node.y < view.height / 2 - 1 else ("below", "south")
            text = tex_text(f"ω {number(variance, 2)}")
            lines.append(rf"\node[remark, text=daggrey, {side}=1pt] at (n{i}.{anchor}) {{{text}}};")
    body = "\n".join(f"  {line}" for line in lines)
    colours = [rf"\definecolor{{{name}}}{{HTML}}{{{code[1:].upper()}}}" for code, name in _COLOURS.items()]
    return _DOCUMENT % {"stand_ins": _stand_ins(body), "colours": "\n".join(colours), "body": body}


def _stand_ins(body: str) -> str:
    """pdfLaTeX stops at a letter that it does not know, so such a letter prints as its code there."""
    return "".join(
        rf"  \ifcsname u8:\detokenize{{{sign}}}\endcsname\else"
        rf"\DeclareUnicodeCharacter{{{ord(sign):04X}}}{{[U+{ord(sign):04X}]}}\fi" + "\n"
        for sign in sorted(set(body))
        if ord(sign) > 0xFF
    )


def _edge(nodes: tuple[Node, ...], stroke: Stroke) -> str:
    a, b = nodes[stroke.source], nodes[stroke.target]
    options = [_COLOURS[stroke.colour], f"line width={0.5 * stroke.width:.1f}pt"]
    if stroke.directed:
        options.append("->")
    if stroke.dash:
        on, off = (0.6 * float(length) for length in stroke.dash.split())
        options.append(f"dash pattern=on {on:.1f}pt off {off:.1f}pt")
    if stroke.glow:
        options.append("glow")
    x, y = control_point(nodes, stroke.source, stroke.target)
    path = "--"
    if (x, y) != ((a.x + b.x) / 2, (a.y + b.y) / 2):
        # The cubic form of the quadratic curve on screen.
        first, second = (f"({(end.x + 2 * x) / 3:.1f},{(end.y + 2 * y) / 3:.1f})" for end in (a, b))
        path = f".. controls {first} and {second} .."
    label = f" node[remark, pos=0.4] {{{tex_text(stroke.label)}}}" if stroke.label else ""
    return rf"\draw[{', '.join(options)}] (n{stroke.source}) {path} (n{stroke.target}){label};"
