"""A loopback relay between a tab and its server, whose connections a test can cut."""

import socket
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlparse


class Relay:
    def __init__(self, server_address):
        self._server = "127.0.0.1", urlparse(server_address).port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._ends, self._down = [], False
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.socket()
                if self._down or far.connect_ex(self._server):
                    self._drop([near, far])
                    continue
                self._ends += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=_pass_on, args=ends, daemon=True).start()

    @contextmanager
    def cut(self):
        self._down = True
        self._drop(self._ends)
        yield
        self._down = False

    def close(self):
        self._drop([self._listener])
        self._drop(self._ends)

    def _drop(self, ends):
        while ends:
            with suppress(OSError), ends.pop() as end:
                end.shutdown(socket.SHUT_RDWR)


def _pass_on(source, target):
    with suppress(OSError):
        while chunk := source.recv(1 << 16):
            target.sendall(chunk)
        target.shutdown(socket.SHUT_WR)
