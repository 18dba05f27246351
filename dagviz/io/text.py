"""From a file to its text: the size limit and the encodings that every reader shares."""

import gzip
import io
import os
import re
import zlib
from typing import Any

import charset_normalizer

from dagviz.errors import InputError, quoted

MAX_MEGABYTES = 100
MAX_BYTES = MAX_MEGABYTES * 2**20

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_UNMARKED_UTF_16 = ["utf_16_le", "utf_16_be"]
# A table is no prose: it declares no encoding, and may be all digits and signs.
_AS_DATA: dict[str, Any] = {"preemptive_behaviour": False, "threshold": 1e9}
_ASSUMED = "The file is not UTF-8 and was read as Windows-1252. If names look wrong, save it as UTF-8."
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


def gunzipped(content: bytes, megabytes: int) -> bytes:
    """The content, unpacked if it is gzipped. Unpacking stops at the limit."""
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(content)).read(megabytes * 2**20 + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError("The gzipped file is damaged or cut short. Try another copy of it.") from None
    if len(unpacked) > megabytes * 2**20:
        raise InputError(f"The gzipped file unpacks to more than the limit of {megabytes} MB.")
    return unpacked


def decode(content: bytes, encoding: str | None = None) -> tuple[str, list[str]]:
    """The text, with \\n for every line end, and a note if its encoding had to be assumed."""
    check_bytes(len(content))
    text, notes = _detected(content) if encoding is None else (_as_told(content, encoding), [])
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if (control := _CONTROL.search(text, 0, 4096)) or "\0" in text:
        line = text.count("\n", 0, control.start() if control else text.index("\0")) + 1
        raise InputError(f"The file is not plain text: line {line} holds binary data. Export it as text.")
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text, notes


def _detected(content: bytes) -> tuple[str, list[str]]:
    # In UTF-16 each digit, comma and line end has a NUL byte. A stray one must not pass for that.
    unmarked = _UNMARKED_UTF_16 if content.count(0) > 1 + len(content) // 40 else []
    readings = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS + unmarked, **_AS_DATA)
    if (match := min(readings, key=_preference, default=None)) is None:
        raise InputError(
            "The file is not plain text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8, or for a table "
            "set the option encoding."
        )
    return str(match), [_ASSUMED] if match.encoding == "cp1252" and not content.isascii() else []


def _as_told(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"Line {line} is not {quoted([encoding])} text. Change the option encoding."
        ) from None
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f"The option encoding must name one, such as 'utf-8' or 'cp1250', not {quoted([encoding])}."
        ) from None


def _preference(match: charset_normalizer.CharsetMatch) -> tuple[bool, ...]:
    """The library ranks by likeness to prose, and would garble some valid UTF-8."""
    return "\0" in str(match), match.encoding != "utf_8", match.encoding != "cp1252"
