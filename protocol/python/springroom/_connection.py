"""Keeps a WebSocket to a room open, and sends each command exactly once."""

from __future__ import annotations

import json
import logging
import secrets
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from ._compact import Assembler
from ._errors import TEMPORARY, Error, error_from
from ._http import TIMEOUT, Http, backoff, encode
from .types import Command, Outcome

Event = dict[str, Any]
T = TypeVar("T")

PROTOCOL = 1
# Seconds between pings, and for the answer to one. That is how a connection that died silently is noticed.
PING_EVERY = 5.0
# Refusals of a `hello`, or reasons for closing, after which it is worth connecting again.
RECONNECT_AFTER = (*TEMPORARY, "internal", "replaced")

log = logging.getLogger("springroom")
# The library logs a traceback for each connection that dies, which here is routine.
socket_log = log.getChild("websockets")
socket_log.addHandler(logging.NullHandler())


class Connection:
    """A thread reads the socket, and passes each event or binary frame to `receive` while it holds `changed`."""

    def __init__(self, http: Http, room: str, hello: Event, receive: Callable[[Event | bytes], None]) -> None:
        self.changed = threading.Condition()
        self.failure: Error | None = None
        self.is_closed = False
        self._http = http
        # With a tab of its own it has its own `seq`, and replaces no other connection of the same member.
        self._url = f"ws{http.url.removeprefix('http')}/api/v1/rooms/{room}/ws?tab={secrets.token_hex(8)}"
        self._hello = {"type": "hello", "protocol": PROTOCOL, "compact": True, **hello}
        self._receive = receive
        # None until the room's welcome, and between connections.
        self._socket: ClientConnection | None = None
        self._message_bytes = 0
        self._has_joined = False
        self._lost = Error("unavailable", "the room has not answered")
        # One command is in flight at a time, so a retry can never overtake a later one.
        self._turn = threading.Lock()
        self._seq = 0
        self._reply: Event | None = None
        self._thread = threading.Thread(target=self._keep_open, name="springroom", daemon=True)

    def open(self) -> None:
        self._thread.start()
        try:
            self.wait_for(lambda: self._has_joined, None)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self.changed:
            self.is_closed = True
            socket = self._socket
            self.changed.notify_all()
        if socket:
            socket.close()

    def wait_for(self, find: Callable[[], T | None], timeout: float | None) -> T | None:
        """What `find` gives once that is true, or None after `timeout`. Raises if the connection has ended for good."""
        with self.changed:
            self.changed.wait_for(lambda: find() or self.failure or self.is_closed, timeout)
            if found := find():
                return found
            if self.failure:
                raise self.failure.with_traceback(None)
            if self.is_closed:
                raise Error("unavailable", "this member has left the room; join it again")
            return None

    def tell(self, message: Mapping[str, object]) -> None:
        """Sends a message that gets no reply. Between connections it is dropped."""
        data = self._encode(message)
        if socket := self.wait_for(lambda: None, 0) or self._socket:
            _send(socket, data)

    def command(self, command: Command) -> Outcome:
        with self._turn:
            with self.changed:
                self._seq += 1
                self._reply = None
            data = self._encode({"type": "command", "seq": self._seq, "command": command})
            pauses, deadline, patience = backoff(), None, self._http.retry_for
            while socket := self.wait_for(lambda: self._socket, patience):
                reply = self._exchange(socket, data)
                if reply and reply["type"] == "ack":
                    result: Outcome = reply["result"]
                    return result
                if reply and reply["code"] not in TEMPORARY:
                    raise Error(reply["code"], reply["message"])
                deadline = deadline or time.monotonic() + self._http.retry_for
                if reply:
                    self._lost = Error(reply["code"], reply["message"])
                    time.sleep(next(pauses))
                if (patience := deadline - time.monotonic()) <= 0:
                    break
            if deadline and self._lost.code == "unavailable":
                raise Error("unavailable", f"{self._lost.detail}; the command may or may not have been applied")
            raise Error(self._lost.code, f"{self._lost.detail}; the command was not applied")

    def _exchange(self, socket: ClientConnection, data: bytes) -> Event | None:
        """The reply, or None if the connection was lost first."""
        _send(socket, data)
        with self.changed:
            self.changed.wait_for(lambda: self._reply or self._socket is not socket)
            reply, self._reply = self._reply, None
            return reply

    def _encode(self, message: Mapping[str, object]) -> bytes:
        data = encode(message)
        # The server cannot tell which command it refused unread, and may close the connection.
        if len(data) > self._message_bytes:
            detail = f"a message may have {self._message_bytes} bytes (--max-message-bytes), and this has {len(data)}"
            raise Error("limit", f"{detail}; send it with Room.send")
        return data

    def _keep_open(self) -> None:
        try:
            pauses = backoff()
            while not self.is_closed:
                self._http.check_running()
                lost = self._connect_and_read()
                with self.changed:
                    if self._socket:
                        pauses = backoff()
                    self._socket, self._lost = None, lost
                    self.changed.notify_all()
                    if lost.code not in RECONNECT_AFTER or not self._has_joined:
                        raise lost
                    self.changed.wait_for(lambda: self.is_closed, next(pauses))
        except Exception as error:
            # Whoever waits must learn of any fault here, or would wait for ever.
            with self.changed:
                self.failure = error if isinstance(error, Error) else Error("internal", f"the client failed: {error!r}")
                self.failure.__cause__ = None if isinstance(error, Error) else error
                self._socket = None
                self.changed.notify_all()

    def _connect_and_read(self) -> Error:
        """Returns why the connection ended."""
        refusal = None
        try:
            with connect(
                self._url,
                proxy=None if self._http.is_direct else True,
                compression=None,
                max_size=None,
                ping_interval=PING_EVERY,
                ping_timeout=PING_EVERY,
                close_timeout=PING_EVERY / 5,
                logger=socket_log,
            ) as socket:
                socket.send(encode(self._hello), text=True)
                assembler = Assembler()
                while not self.is_closed:
                    event = assembler.read(socket.recv(None if self._socket else TIMEOUT))
                    if event is None:
                        continue
                    with self.changed:
                        refusal = self._handle(socket, event)
                        if self._socket:
                            self._receive(event)
                        self.changed.notify_all()
        except InvalidStatus as status:
            response = status.response
            if response.headers.get("Content-Type") == "application/problem+json" and response.body:
                return error_from(json.loads(response.body))
            return Error("unavailable", f"{self._http.url} refused a WebSocket, with status {response.status_code}")
        except (OSError, WebSocketException) as cause:
            return refusal or Error("unavailable", f"no connection to {self._http.url}: {cause}")
        return Error("unavailable", "this member has left the room")

    def _handle(self, socket: ClientConnection, event: Event | bytes) -> Error | None:
        """Returns a refusal that is of no command. If the server then closes the connection, that is why."""
        if isinstance(event, bytes):
            return None
        if event["type"] == "welcome":
            self._hello["token"] = event["token"]
            self._message_bytes = event["limits"]["message_bytes"]
            self._socket, self._has_joined = socket, True
        elif event["type"] == "error" and "seq" not in event:
            refusal = Error(event["code"], event["message"])
            if self._socket and refusal.code not in RECONNECT_AFTER:
                log.warning("%s", refusal)
            return refusal
        elif event["type"] in ("ack", "error") and event["seq"] == self._seq:
            self._reply = event
        return None


def _send(socket: ClientConnection, data: bytes) -> None:
    # The reading thread sees the same failure, and reconnects.
    with suppress(OSError, WebSocketException):
        socket.send(data, text=True)
