"""The lecturer's secret, and the pass that a browser gets for it."""

import hmac
import secrets

from dagviz.errors import InputError

SHORTEST_SECRET = 12
# None that reads like another.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def new_secret() -> str:
    """59 bits: too many to guess, so wrong guesses need lock nobody out."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))


class Secret:
    def __init__(self, secret: str):
        if len(secret := secret.strip()) < SHORTEST_SECRET:
            raise InputError(f"The lecturer's secret must have at least {SHORTEST_SECRET} characters.")
        self._pass = _pass_of(secret)

    def pass_for(self, secret: str) -> str:
        """What a leader's browser keeps in place of the secret."""
        if not self.admits(offered := _pass_of(secret.strip())):
            raise InputError(
                "That is not the secret. dagviz printed the secret in the terminal when it started."
            )
        return offered

    def admits(self, offered: object) -> bool:
        return isinstance(offered, str) and offered.isascii() and hmac.compare_digest(offered, self._pass)


def _pass_of(secret: str) -> str:
    return hmac.new(secret.encode(errors="replace"), b"dagviz leader", "sha256").hexdigest()
