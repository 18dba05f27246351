"""The lecturer's secret, and the pass that a browser gets for it."""

import hmac
import re
import secrets
import time

from dagviz.errors import InputError

SHORTEST_SECRET = 12
# None that reads like another.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_PASS = re.compile("([0-9]{1,20})-([0-9a-f]{64})")


def new_secret() -> str:
    """59 bits: too many to guess, so wrong guesses need lock nobody out."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))


class Secret:
    def __init__(self, secret: str):
        if len(secret := secret.strip()) < SHORTEST_SECRET:
            raise InputError(f"The lecturer's secret must have at least {SHORTEST_SECRET} characters.")
        self._secret, self._term = secret.encode(errors="replace"), 0

    def pass_for(self, secret: str) -> str:
        """What a leader's browser keeps in place of the secret."""
        if not hmac.compare_digest(secret.strip().encode(errors="replace"), self._secret):
            raise InputError(
                "That is not the secret. dagviz printed the secret in the terminal when it started."
            )
        return f"{self._term}-{self._signature(self._term)}"

    def admits(self, offered: object) -> bool:
        return (term := self._term_of(offered)) is not None and term >= self._term

    def gave(self, offered: object) -> bool:
        """Whether the pass is one for this secret, even if it has ended."""
        return self._term_of(offered) is not None

    def end_passes(self) -> None:
        # By the clock, so that it is also later than the terms of earlier launches with this secret.
        self._term = max(time.time_ns(), self._term + 1)

    def _term_of(self, offered: object) -> int | None:
        if not (isinstance(offered, str) and (parts := _PASS.fullmatch(offered))):
            return None
        return term if hmac.compare_digest(parts[2], self._signature(term := int(parts[1]))) else None

    def _signature(self, term: int) -> str:
        return hmac.new(self._secret, f"dagviz leader {term}".encode(), "sha256").hexdigest()
