"""A scripted model on loopback, speaking all four protocols. It proves plumbing, never critiques.

    python -m tests.model_server --port 8001 [--paced]

In a test, with the `model_server` fixture or `with ModelServer() as server:`

    provider = server.provider("anthropic")         # or make_provider(..., base_url=server.url)
    server.fail("rate_limit", "proposal", retry_after=1)   # the next proposal; see FAULTS
    server.fail("drop", "objection", times=3)       # times=None: always. No task: any task
    server.say("Not JSON.", "arbitration")          # the next arbitration's reply
    server.reply = lambda call: ...                 # text, or None for the scripted reply
    server.reasoning = "The light is flat."         # streamed before each reply
    server.delay(0.2, "advice")                     # before each answer to that task

    gate = server.hold("objection")                 # midway=True: after half of the reply
    gate.wait()                                     # until a call is held; `await gate.reached()`
    gate.release()

    server.calls, server.calls_for("proposal"), server.tasks, server.peak, server.connections
    server.wait_for(lambda: server.calls[-1].hung_up_at)    # or `await server.until(...)`

`GET /calls` lists the calls, without their bodies, for a benchmark in another process.
"""

from tests.model_server.calls import Call
from tests.model_server.script import FAULTS, Gate
from tests.model_server.server import ModelServer

__all__ = ["FAULTS", "Call", "Gate", "ModelServer"]
