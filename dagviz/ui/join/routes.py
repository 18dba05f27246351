"""The addresses under /join. They serve a `Student`, and nothing here can lead the class."""

import json
import logging
import re
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from dagviz.classroom.database import StorageError
from dagviz.classroom.limits import Rate
from dagviz.classroom.room import Room
from dagviz.errors import InputError
from dagviz.lessons import formula_styles
from dagviz.ui.components import WEB, sources
from dagviz.ui.site import JOIN_PAGE

if TYPE_CHECKING:
    from dagviz.classroom.student import Student

COOKIE, MAX_BYTES = "dagviz_student", 1000
BROWSER_RATE = 20, 4
# A whole lecture hall may stand behind one address.
ADDRESS_RATE = 1000, 100
_DOWNLOAD_COST, _POLL_COST = 8, 0.05
_COOKIE_SECONDS = 180 * 86_400
_NO_COOKIE = (
    "You cannot vote yet, because this browser has not kept this page's cookie. Voting needs a cookie, "
    "so that each browser counts once. Allow cookies in the browser's settings and reload, or open this "
    "address in another browser."
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"refusal": message}, status, _HEADERS)


def _browser(request: Request) -> str | None:
    name = request.cookies.get(COOKIE, "")
    return name if re.fullmatch("[0-9a-f]{32}", name) else None


class Join:
    def __init__(self, room: Room, base: str):
        """`base` is the dashboard's path, such as "" or "/dagviz"."""
        self._room, self._path = room, f"{base}/{JOIN_PAGE}"
        self._html = Path(__file__).with_name("join.html").read_text("utf-8")
        self._browsers, self._addresses = Rate(*BROWSER_RATE), Rate(*ADDRESS_RATE)

    def routes(self) -> list[BaseRoute]:
        def constant(content: str, kind: str) -> Callable[[Request], Response]:
            return lambda _: Response(content, headers=_HEADERS, media_type=kind)

        script, style = sources("join/join")
        return [
            Route(self._path, self._page),
            Route(f"{self._path}/", lambda _: RedirectResponse(self._path)),
            Route(f"{self._path}/page.js", constant(script, "text/javascript")),
            Route(f"{self._path}/page.css", constant(style + formula_styles.linked("fonts"), "text/css")),
            Mount(f"{self._path}/fonts", StaticFiles(directory=formula_styles.FONTS)),
            Route(f"{self._path}/icon.svg", constant((WEB / "icon.svg").read_text("utf-8"), "image/svg+xml")),
            Route(f"{self._path}/view", self._view),
            Route(f"{self._path}/act", self._act, methods=["POST"]),
            Route(f"{self._path}/data.csv", self._data),
        ]

    def _page(self, request: Request) -> Response:
        response = HTMLResponse(self._html, headers=_HEADERS)
        name, secure = _browser(request) or secrets.token_hex(16), request.url.scheme == "https"
        response.set_cookie(COOKIE, name, _COOKIE_SECONDS, path=self._path, secure=secure, httponly=True)
        return response

    async def _view(self, request: Request) -> Response:
        def look(student: "Student") -> Response:
            view = student.view(request.query_params.get("known", ""))
            return (
                JSONResponse(view, headers=_HEADERS) if view else Response(status_code=204, headers=_HEADERS)
            )

        return await self._serve(request, _POLL_COST, look)

    async def _act(self, request: Request) -> Response:
        # No other site's form can send this type.
        if request.headers.get("content-type", "").partition(";")[0] != "application/json":
            return _refusal(415, "Send JSON.")
        body = b""
        try:
            async for chunk in request.stream():
                if len(body := body + chunk) > MAX_BYTES:
                    return _refusal(413, f"A message has at most {MAX_BYTES:,} bytes.")
            action: Any = json.loads(body)
        except (ValueError, RecursionError, ClientDisconnect):
            action = None
        if not isinstance(action, dict):
            return _refusal(400, "The message is not a JSON object.")
        return await self._serve(
            request, 1, lambda student: JSONResponse(student.act(action), headers=_HEADERS)
        )

    async def _data(self, request: Request) -> Response:
        def download(student: "Student") -> Response:
            name, rows = student.data()
            headers = _HEADERS | {"Content-Disposition": f'attachment; filename="{name}"'}
            return Response(rows, headers=headers, media_type="text/csv")

        return await self._serve(request, _DOWNLOAD_COST, download)

    async def _serve(self, request: Request, cost: float, work: Callable[["Student"], Response]) -> Response:
        if (browser := _browser(request)) is None:
            return _refusal(403, _NO_COOKIE)
        address = request.client.host if request.client else ""
        if not (self._browsers.allows(browser, cost) and self._addresses.allows(address, cost)):
            return _refusal(429, "The server is getting too many requests. Wait a moment.")

        def as_student() -> Response:
            from dagviz.classroom.student import Student  # here, so that the launch does not wait for scipy

            return work(Student(self._room, browser))

        try:
            return await run_in_threadpool(as_student)
        except StorageError as error:
            logging.getLogger(__name__).error("%s", error)
            return _refusal(503, "The server cannot store answers just now. Tell your lecturer.")
        except InputError as error:
            return _refusal(422, str(error))
