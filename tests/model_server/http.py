"""Just enough HTTP/1.1 to misbehave on cue, and to see the moment when a client hangs up."""

import asyncio
import json


class Connection(asyncio.Protocol):
    """Runs `answer(connection, path, headers, body)` for each request; a hang-up cancels it."""

    def __init__(self, answer, connections):
        self.answer, self.connections = answer, connections
        self.buffer = bytearray()
        self.head = self.task = None

    def connection_made(self, transport):
        self.transport = transport
        self.connections.add(self)

    def connection_lost(self, error):
        self.connections.discard(self)
        if self.task:
            self.task.cancel()

    def data_received(self, data):
        self.buffer += data
        if self.head is None:
            if b"\r\n\r\n" not in self.buffer:
                return
            head, _, self.buffer = self.buffer.partition(b"\r\n\r\n")
            first, *lines = head.decode("latin-1").split("\r\n")
            pairs = (line.partition(":") for line in lines)
            self.head = first.split()[1], {name.lower(): value.strip() for name, _, value in pairs}
        path, headers = self.head
        if len(self.buffer) >= int(headers.get("content-length", 0)):
            body, self.buffer, self.head = bytes(self.buffer), bytearray(), None
            self.closes = headers.get("connection", "").lower() == "close"
            self.task = asyncio.create_task(self.answer(self, path, headers, body))

    def send(self, status, body, headers=None):
        """A whole response. `body` is text, or data to send as JSON."""
        is_text = isinstance(body, str)
        data = (body if is_text else json.dumps(body)).encode()
        kind = "text/plain" if is_text else "application/json"
        self._head(status, {"Content-Type": kind, "Content-Length": len(data), **(headers or {})})
        self._finish(data)

    def start_stream(self):
        self._head(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})

    def stream(self, events):
        """One HTTP chunk for each of `events`, as hosted models send them."""
        chunks = [event.encode() for event in events if event]
        self.transport.write(b"".join(b"%x\r\n%b\r\n" % (len(data), data) for data in chunks))

    def end_stream(self):
        self._finish(b"0\r\n\r\n")

    def _head(self, status, headers):
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.transport.write(f"HTTP/1.1 {status} Scripted\r\n{lines}\r\n".encode())

    def _finish(self, data):
        self.transport.write(data)
        if self.closes:
            self.transport.close()
