"""From a file to its text: the size limit and the encodings that every reader shares."""

import codecs
import os
import re

from dagviz.errors import InputError

MAX_MEGABYTES = 100
MAX_BYTES = MAX_MEGABYTES * 2**20

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
    (codecs.BOM_UTF8, "UTF-8"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} is larger than the limit of {MAX_MEGABYTES} MB.")


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """A local file's content. One past the size limit is refused unread."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"Expected the path of a file, not {repr(path)[:60]}.")
    try:
        with open(os.path.expanduser(path), "rb") as file:
            check_bytes(os.fstat(file.fileno()).st_size)
            content = file.read(MAX_BYTES + 1)  # A pipe states no size.
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}.") from None
    check_bytes(len(content))
    return content


def decode(content: bytes) -> tuple[str, list[str]]:
    """The text, with \\n for every line end, and a note if its encoding had to be assumed."""
    check_bytes(len(content))
    encoding, notes = _evident_encoding(content), []
    try:
        text = content.decode(encoding or "UTF-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise InputError(f"The file starts as {encoding}, but is broken at byte {error.start}.") from None
        text = content.decode("cp1252", errors="replace")
        notes.append(
            "The file is not UTF-8 and was read as Windows-1252. If names look wrong, save it as UTF-8."
        )
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if (control := _CONTROL.search(text, 0, 4096)) or "\0" in text:
        line = text.count("\n", 0, control.start() if control else text.index("\0")) + 1
        raise InputError(f"The file is not plain text: line {line} holds binary data. Export it as text.")
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text, notes


def _evident_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of every digit and separator.
    even, odd = content[:4096:2], content[1:4096:2]
    if odd.count(0) > len(odd) / 2 > even.count(0):
        return "UTF-16-LE"
    if even.count(0) > len(even) / 2 > odd.count(0):
        return "UTF-16-BE"
    return None
