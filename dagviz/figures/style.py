"""The visual language of every figure: colour is sign, width is size, and colour is never the only cue."""

# Mid tones that stay apart under colour blindness, and read on light and dark backgrounds.
BLUE, ORANGE, GREEN, PURPLE, GREY, GOLD = "#2b7bd6", "#e2711d", "#12a07c", "#b565c9", "#8b8f9a", "#c9a400"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, GREY, GOLD, "#56b4e9", "#d6456b", "#7a6ff0", "#9c6b3f")
SERIES_NAMES = ("blue", "orange", "green", "purple", "grey", "gold", "sky", "rose", "violet", "brown")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
SYMBOLS = (
    "circle",
    "square",
    "diamond",
    "triangle-up",
    "x",
    "cross",
    "star",
    "triangle-down",
    "hexagon",
    "bowtie",
)
INK, PAPER = "#1b2330", "#ffffff"


def stroke_width(weight: float) -> float:
    return 1.2 + 5.5 * abs(weight) / (abs(weight) + 1.5)


def sized(width: float, height: float) -> str:
    """The attributes of an SVG whose smallest type is 17 units high. A page keeps that type legible."""
    return f'class="dag sized" viewBox="0 0 {width} {height}" style="--width:{width};--height:{height}"'
