"""MkDocs hooks. The site's first page is the README, and its reference is written from the docstrings."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

import dagviz
from dagviz.cli import command_help

ROOT = Path(__file__).parent.parent
_ENTRY = re.compile(r"(?m)^(\w[\w, ]*): ")


def on_files(files: Files, config: Any) -> Files:
    pages = {
        "index.md": (ROOT / "README.md").read_text("utf-8").replace("](docs/", "]("),
        "reference.md": "\n\n".join(_reference()),
        **{f"examples/{path.name}": path.read_text("utf-8") for path in ROOT.glob("examples/*.ipynb")},
    }
    for name, content in pages.items():
        files.append(File.generated(config, name, content=content))
    return files


def on_page_markdown(markdown: str, **_: Any) -> str:
    return markdown.replace("](../examples/", "](examples/")


def _reference() -> Iterator[str]:
    yield "# Reference\n\nEverything that `import dagviz` offers, and every command."
    for name in sorted(dagviz.__all__, key=str.casefold):
        public = getattr(dagviz, name)
        yield f"## {name}"
        yield from _described(f"dagviz.{name}", public)
        for member, value in vars(public).items() if inspect.isclass(public) else ():
            if not member.startswith("_") and inspect.isfunction(value) and value.__doc__:
                yield f"### {name}.{member}"
                yield from _described(f".{member}", value)
    for command, text in command_help().items():
        yield f"## {command}\n\n```text\n{text}```"


def _described(name: str, public: Any) -> Iterator[str]:
    text = inspect.getdoc(public) or ""
    if inspect.isfunction(public) or "\nArgs:\n" in text:
        # A class's other fields are not for passing.
        shown = [
            each.replace(annotation=each.empty)
            for each in inspect.signature(public).parameters.values()
            if each.name != "self" and (inspect.isfunction(public) or re.search(rf"\b{each.name}[:,]", text))
        ]
        yield f"```python\n{name}{inspect.Signature(shown)}\n```"
    for paragraph in text.split("\n\n"):
        opening, indented, rest = paragraph.partition(":\n    ")
        yield from _section(opening, textwrap.dedent(f"    {rest}")) if indented else [paragraph]


def _section(opening: str, body: str) -> Iterator[str]:
    """A line that ends in a colon, and what is indented under it."""
    yield {"Args": "", "Returns": "**Returns**", "Example": "**Example**"}.get(opening, f"{opening}:")
    if body.startswith(">>>"):
        yield f"```pycon\n{body}\n```"
    elif _ENTRY.match(body):
        _, *parts = _ENTRY.split(body)
        for names, meaning in zip(parts[::2], parts[1::2], strict=True):
            yield f"`{names}`\n:   {' '.join(meaning.split())}"
    else:
        yield " ".join(body.split())
