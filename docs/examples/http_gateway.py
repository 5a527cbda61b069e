r"""A gateway over HTTP.

    pip install ".[gateway]" starlette uvicorn
    GATEWAY_TOKEN=secret python http_gateway.py bot/workspace bot/state 8000
    curl localhost:8000/messages -H "Authorization: Bearer secret" \
        -d '{"channel": "web", "peer": "1", "text": "Hello"}'

A channel posts the fields of a Message to /messages, and gets the reply as it is written. Every few
seconds it posts to /tick, and gets the reminders to send. It proves itself with the token, because
`peer` decides who the owner is.
"""

import os
import sys
from dataclasses import asdict
from hmac import compare_digest

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from openclaw_core import gateway as gw

if len(sys.argv) != 4 or not os.environ.get("GATEWAY_TOKEN"):
    sys.exit(__doc__)
workspace, state, port = sys.argv[1:]
gateway, token = gw.Gateway(workspace, state), f"Bearer {os.environ['GATEWAY_TOKEN']}".encode()


async def serve(request):
    if not compare_digest(request.headers.get("Authorization", "").encode(), token):
        return Response(status_code=401)
    if request.url.path == "/tick":
        return JSONResponse([{"to": asdict(each.to), "text": each.text} for each in await gateway.tick()])
    try:
        message = gw.Message(**await request.json())
    except (TypeError, ValueError) as error:
        return Response(f"Send JSON with channel, peer and text: {error}", 400, media_type="text/plain")
    return StreamingResponse(gateway.stream(message), media_type="text/plain")


routes = [Route(path, serve, methods=["POST"], max_body_size=2**20) for path in ("/messages", "/tick")]
uvicorn.run(Starlette(routes=routes), host="127.0.0.1", port=int(port))
