"""How often a browser may send, and how many are present. Both forget the longest silent when full."""

import threading
import time
from collections import OrderedDict

_MOST_REMEMBERED = 10_000
_PRESENT_SECONDS = 10


class Rate:
    """Allows each sender `burst` requests at once, and then `per_second`."""

    def __init__(self, burst: float, per_second: float):
        self._burst, self._per_second = burst, per_second
        self._spent: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def allows(self, sender: str, cost: float = 1) -> bool:
        now = time.monotonic()
        spent, then = self._spent.pop(sender, (0, now))
        spent = max(spent - (now - then) * self._per_second, 0)
        allowed = spent + cost <= self._burst
        self._spent[sender] = spent + cost * allowed, now
        if len(self._spent) > _MOST_REMEMBERED:
            self._spent.popitem(last=False)
        return allowed


class Attendance:
    def __init__(self) -> None:
        self._seen: OrderedDict[str, float] = OrderedDict()
        self._lock = threading.Lock()

    def note(self, browser: str) -> None:
        with self._lock:
            self._seen[browser] = time.monotonic()
            self._seen.move_to_end(browser)
            if len(self._seen) > _MOST_REMEMBERED:
                self._seen.popitem(last=False)

    def present(self) -> int:
        with self._lock:
            since = time.monotonic() - _PRESENT_SECONDS
            return sum(then > since for then in self._seen.values())
