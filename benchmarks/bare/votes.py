"""Answers a phone's requests, and keeps nothing: what the web server alone costs."""

import argparse

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route


async def reply(request: Request) -> JSONResponse:
    await request.body()
    return JSONResponse({"stamp": ""})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int)
    app = Starlette(routes=[Route("/{path:path}", reply, methods=["GET", "POST"])])
    uvicorn.run(app, host="127.0.0.1", port=parser.parse_known_args()[0].port, log_level="warning")
