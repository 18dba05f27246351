"""What a setting is: a saved key, with the type of its value, its default and its lifetime."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Generic, TypeVar, get_args, get_origin

T = TypeVar("T")


class Lifetime(IntEnum):
    """What a saved value lasts as long as. A change that ends one lifetime also ends the shorter ones."""

    NUMBERS = 1
    """Until a weight or a noise variance changes, or an upload is read in another way."""
    GRAPH = 2
    """Until the variables or the edges change. For a value that points at some of them."""
    DATA = 3
    """Until an upload comes or goes. For a value that only an upload has, or has another default for."""
    FOREVER = 4


@dataclass(frozen=True)
class Setting(Generic[T]):
    key: str
    """As links and files save it. A key with "{}" declares many settings: `of` picks one."""
    kind: type[T]
    default: T | None = None
    """None if nothing is chosen at first, or if the page works it out and passes it to `with_default`."""
    lifetime: Lifetime = Lifetime.FOREVER

    def of(self, *parts: object) -> "Setting[T]":
        """The setting whose key has these parts in place of each "{}"."""
        return replace(self, key=self.key.format(*parts))

    def with_default(self, default: T | None) -> "Setting[T]":
        return replace(self, default=default)

    @property
    def usual(self) -> T:
        """The default, where there must be one."""
        if self.default is None:
            raise ValueError(f"The setting {self.key} declares no default. Give it one with `with_default`.")
        return self.default

    @property
    def beginning(self) -> str:
        """What all of its keys begin with."""
        return self.key.partition("{")[0]

    def accepts(self, value: object) -> bool:
        """Whether the value has exactly the declared type. A link or a file may hold anything."""
        return _has_type(value, self.kind)


def _has_type(value: object, kind: Any) -> bool:
    if get_origin(kind) is not tuple:
        return type(value) is kind
    if not isinstance(value, tuple):
        return False
    kinds = get_args(kind)
    if kinds[-1] is ...:
        kinds = kinds[:1] * len(value)
    return len(value) == len(kinds) and all(map(_has_type, value, kinds))
