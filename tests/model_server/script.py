"""What a test has told the server to do."""

import asyncio
import time
from dataclasses import dataclass, field

STATUSES = {"rate_limit": 429, "server": 500, "bad_key": 401, "no_model": 404}
FAULTS = (
    *STATUSES,
    "hang",  # No headers, ever.
    "stall",  # Half of the reply, then nothing.
    "drop",  # Half of the reply, then a broken connection.
    "no_last_event",  # All of the reply, and a clean close without the protocol's ending.
    "cut_off",
    "empty",
    "refusal",
    "error_event",  # Half of the reply, then an error inside the stream.
)


@dataclass(kw_only=True)
class Cue:
    task: str | None = None
    times: int | None = 1
    fault: str | None = None
    text: str | None = None
    status: int | None = None
    body: object = None
    headers: dict = field(default_factory=dict)


class Gate:
    """Holds the calls of a task until it is released."""

    def __init__(self, task, midway):
        self.task, self.midway = task, midway
        self.held = 0
        self.released = False

    def wait(self, calls=1, timeout=20):
        wait_for(lambda: self.held >= calls, timeout)

    async def reached(self, calls=1, timeout=20):
        await until(lambda: self.held >= calls, timeout)

    def release(self):
        self.released = True


def wait_for(condition, timeout=20):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"The model server waited {timeout} s in vain."
        time.sleep(0.005)
    return result


async def until(condition, timeout=20):
    async with asyncio.timeout(timeout):
        while not (result := condition()):
            await asyncio.sleep(0.005)
    return result


class Script:
    wait_for = staticmethod(wait_for)
    until = staticmethod(until)

    def __init__(self):
        self._gates = []
        self.reset()

    def reset(self):
        """Back to valid replies at once."""
        self.reply = lambda call: None
        self.reasoning = ""
        for gate in self._gates:
            gate.release()
        self._cues, self._gates, self._delays = [], [], {}

    def fail(self, fault, task=None, *, times=1, retry_after=None):
        assert fault in FAULTS, f"Choose one of {FAULTS}."
        headers = {} if retry_after is None else {"Retry-After": retry_after}
        self._cues.append(
            Cue(task=task, times=times, fault=fault, status=STATUSES.get(fault), headers=headers)
        )

    def say(self, text, task=None, *, times=1):
        self._cues.append(Cue(task=task, times=times, text=text))

    def respond(self, status, body, task=None, *, times=1, headers=None):
        """Exactly this response. `body` is text, or data to send as JSON."""
        self._cues.append(
            Cue(task=task, times=times, status=status, body=body, headers=headers or {})
        )

    def delay(self, seconds, task=None):
        self._delays[task] = seconds

    def hold(self, task=None, *, midway=False):
        self._gates.append(gate := Gate(task, midway))
        return gate

    def _next_cue(self, task):
        for cue in self._cues:
            if cue.task in (None, task) and cue.times != 0:
                cue.times = cue.times and cue.times - 1
                return cue
        return Cue()

    async def _pass_gates(self, task, *, midway):
        for gate in self._gates:
            if gate.task in (None, task) and gate.midway == midway and not gate.released:
                gate.held += 1
                await until(lambda gate=gate: gate.released, timeout=None)
