import argparse
import contextlib
import sys
import threading

from tests.model_server import ModelServer

parser = argparse.ArgumentParser(description="A scripted model on loopback, under /v1.")
parser.add_argument("--port", type=int, default=0, help="default: a free one")
parser.add_argument("--paced", action="store_true", help="take as long as a hosted model")
parser.add_argument("--no-cache", action="store_true", help="keep no prompt cache")
options = parser.parse_args()

server = ModelServer(
    port=options.port, paced=options.paced, cache=not options.no_cache, keep_bodies=False
)
try:
    with server, contextlib.suppress(KeyboardInterrupt):
        print(server.url, flush=True)
        threading.Event().wait()
except OSError as error:
    sys.exit(f"Cannot listen on port {options.port}: {error.strerror}")
