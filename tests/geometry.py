"""What any picture of a graph must satisfy, read back from its SVG or TikZ. Points are complex."""

import re
import xml.etree.ElementTree as ET
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

import numpy as np

import dagviz
from dagviz.io.graphs.files import read_graph
from dagviz.io.graphs.graph import diagram_of
from dagviz.models.diagram import Diagram

HARD_MODELS = {
    path.stem: diagram_of(read_graph(path))
    for path in sorted((Path(__file__).parent / "samples" / "models").glob("*.dagitty"))
}
_WORDS = [
    "blood",
    "pressure",
    "Socioeconomic",
    "status",
    "of",
    "child",
    "parents",
    "2010",
    "2020",
    "Größe",
    "WWW",
    "il",
    "身長",
    "bmi",
    "x_1",
]
_NUMBER = r"-?[\d.]+(?:e-?\d+)?"
_RIM = np.exp(2j * np.pi * np.arange(48) / 48)


def random_diagram(seed, p=None):
    """Scattered, clumped, on a line, on a coarse grid or laid out; with short names or long, similar ones."""
    rng = np.random.default_rng(seed)
    p = p or int(rng.integers(2, 31))
    sem = dagviz.random_sem(p, min(rng.choice([1, 1.5, 2]), (p - 1) / 2), seed=seed)
    names = set() if seed % 3 else set(sem.names)
    while len(names) < p:
        names.add(rng.choice([" ", "_", ""]).join(rng.choice(_WORDS, rng.integers(1, 5))))
    scatter = rng.random((p, 2))
    places = [scatter, 0.45 + 0.1 * scatter, scatter * [1, 0], (3 * scatter).round() / 3, None][seed % 5]
    return Diagram.of(dagviz.LinearSEM(sem.weights, sem.noise_variances, sorted(names)), places)


@dataclass
class Picture:
    ellipses: list = field(default_factory=list)
    """(centre, rx, ry)."""
    texts: list = field(default_factory=list)
    lines: dict = field(default_factory=dict)
    """Points close together along each edge."""
    heads: dict = field(default_factory=dict)
    """(tip, middle of the base)."""
    handles: list = field(default_factory=list)
    box: tuple | None = None


def _points(text):
    return np.array(re.findall(_NUMBER, text), float).view(complex)


def _sampled(start, pieces):
    """Each piece is the end of a line, or the two controls and the end of a cubic curve."""
    t, points = np.linspace(0, 1, 120), [[start]]
    for piece in pieces:
        a = points[-1][-1]
        b, c, d = piece if len(piece) == 3 else (a + (piece[0] - a) * share for share in (1 / 3, 2 / 3, 1))
        points.append((1 - t) ** 3 * a + 3 * t * (1 - t) ** 2 * b + 3 * t**2 * (1 - t) * c + t**3 * d)
    return np.concatenate(points)


def read_svg(markup):
    tree = ET.fromstring(markup)
    picture = Picture(box=tuple(map(float, tree.get("viewBox").split())))
    for element in tree.iter():
        kinds = element.get("class", "").split()
        edge = tuple(map(int, element.get("data-edge", "0,0").split(",")))
        if "node" in kinds:
            x, y, rx, ry = (float(element.find("{*}ellipse").get(name)) for name in ("cx", "cy", "rx", "ry"))
            picture.ellipses.append((complex(x, y), rx, ry))
            picture.texts.append("".join(element.find("{*}text").itertext()))
        elif "edge" in kinds:
            start, *steps = re.findall(r"([MLC])([^MLC]+)", element[-1].get("d"))
            pieces = [
                part for kind, text in steps for part in _points(text).reshape(-1, 3 if kind == "C" else 1)
            ]
            picture.lines[edge] = _sampled(_points(start[1])[0], pieces)
        elif "head" in kinds:
            tip, *wings = _points(element.get("d"))
            picture.heads[edge] = tip, np.mean(wings)
        elif "handle" in kinds:
            picture.handles.append(_points(element.get("transform").split("rotate")[0])[0])
    return picture


def read_tikz(text):
    picture, unit = Picture(), float(re.search(r"\[x=([\d.]+)pt", text)[1])
    for width, height, at in re.findall(
        r"vertex, minimum width=(\S+)pt, minimum height=(\S+)pt.* at (\S+)", text
    ):
        picture.ellipses.append((_points(at)[0], float(width) / unit / 2, float(height) / unit / 2))
    picture.texts = [
        name.replace(r"\allowbreak{}", "") for name in re.findall(r"\\node\[title.*\(n\d+\) \{(.*)\};", text)
    ]
    head = float(re.search(r"Triangle\[length=([\d.]+)pt", text)[1]) / unit
    for options, path, i, j in re.findall(r"\\draw\[(.*)\] (.*); % n(\d+) to n(\d+)", text):
        start, *pieces = map(_points, re.split(r" -- | \.\. controls ", path.replace(" .. (", " (")))
        line = picture.lines[int(i), int(j)] = _sampled(start[0], pieces)
        if "head=" in options:
            last_step = line[-1] - line[-120]
            assert abs(last_step) > head, "TikZ would turn this head round"
            picture.heads[int(i), int(j)] = line[-1], line[-1] - head * last_step / abs(last_step)
    return picture


def _norm(points, ellipse):
    """Below 1 inside the ellipse."""
    centre, rx, ry = ellipse
    return np.hypot(np.real(points - centre) / rx, np.imag(points - centre) / ry)


def faults(picture, graph):
    """`graph` is the matrix that the picture should show. An entry in both directions is a line."""
    graph, nodes, found = np.asarray(graph) != 0, picture.ellipses, []
    if set(picture.heads) != set(map(tuple, np.argwhere(graph & ~graph.T).tolist())):
        found.append("the arrows are not the graph's")
    if set(map(frozenset, picture.lines)) != set(map(frozenset, np.argwhere(graph).tolist())):
        found.append("the edges are not the graph's")
    if len({" ".join(text.split()) for text in picture.texts}) != len(graph):
        found.append("two names look the same")
    rims = [centre + rx * _RIM.real + 1j * ry * _RIM.imag for centre, rx, ry in nodes]
    for i, j in combinations(range(len(nodes)), 2):
        if min(_norm(rims[i], nodes[j]).min(), _norm(rims[j], nodes[i]).min()) < 1.05:
            found.append(f"nodes {i} and {j} overlap")
    for (i, j), line in picture.lines.items():
        found += [f"edge {i}, {j} enters {k}" for k, node in enumerate(nodes) if _norm(line, node).min() < 1]
        end = picture.heads[i, j][0] if (i, j) in picture.heads else line[-1]
        if _norm(line[0], nodes[i]) > 1.3 or _norm(end, nodes[j]) > 1.3:
            found.append(f"edge {i}, {j} does not reach its nodes")
    for (i, j), (tip, base) in picture.heads.items():
        if abs(tip - base) < 11 or _norm(base, nodes[j]) <= _norm(tip, nodes[j]):
            found.append(f"head {i}, {j} does not point at its node")
        shaft = np.linspace(tip, base, 8)
        if any(_norm(shaft, node).min() < 1 for node in nodes):
            found.append(f"head {i}, {j} lies under a node")
        if any(np.abs(shaft - handle).min() < 11 for handle in picture.handles):
            found.append(f"a handle covers head {i}, {j}")
    if picture.box:
        x, y, width, height = picture.box
        points = np.concatenate([*rims, *picture.lines.values()]) - complex(x, y)
        if (
            min(points.real.min(), points.imag.min(), width - points.real.max(), height - points.imag.max())
            < 0
        ):
            found.append("something lies outside the picture")
    return found
