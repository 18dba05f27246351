"""What the page to join sends and receives, without a browser."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit


class Phone:
    def __init__(self, address):
        self.host, self.cookie = urlsplit(address).netloc, ""
        self.request("")

    def request(self, path, body=None, kind="application/json"):
        """The status and the content."""
        connection = HTTPConnection(self.host, timeout=60)
        try:
            headers = {"Cookie": self.cookie, "Content-Type": kind}
            connection.request("GET" if body is None else "POST", f"/join{path}", body, headers)
            reply = connection.getresponse()
            self.cookie = reply.getheader("Set-Cookie", self.cookie).partition(";")[0]
            return reply.status, reply.read()
        finally:
            connection.close()

    def view(self):
        status, content = self.request("/view")
        assert status == 200, content
        return json.loads(content)

    def act(self, round, **action):
        status, content = self.request("/act", json.dumps(action | {"round": round}))
        return status, json.loads(content)
