"""Printing text that holds users' names."""

from typing import TextIO


def print_line(line: str, stream: TextIO) -> None:
    """With no control code that a name could bring, and nothing that the stream cannot encode."""
    line = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line)
    encoding = stream.encoding or "utf-8"
    if not encoding.lower().startswith("utf"):
        line = line.replace("→", "->").replace("←", "<-").replace("—", "--")
    print(line.encode(encoding, "backslashreplace").decode(encoding), file=stream)
