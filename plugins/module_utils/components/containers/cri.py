# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Asks a running containerd for its CRI configuration, as `crictl info` does. Few nodes have crictl.

It is one gRPC call, so this speaks just enough HTTP/2 and protobuf for it.
"""

import json
import socket
import struct
from typing import Any, Dict, Iterator, Optional, Tuple

DATA, HEADERS, RST_STREAM, SETTINGS, GOAWAY, WINDOW_UPDATE = 0, 1, 3, 4, 7, 8
END_STREAM, END_HEADERS, ACK = 1, 4, 1
INITIAL_WINDOW_SIZE = 4
MAX_ANSWER_BYTES = 4 << 20
MAX_FRAMES = 1000
VERBOSE_REQUEST = b"\x08\x01"
INFO_FIELD = 2


def live_config(path: str, timeout: float) -> Optional[Dict[str, Any]]:
    """None if the daemon answers but does not serve CRI. Raises OSError if it does not answer."""
    for api in ("v1", "v1alpha2"):
        answer = _call(path, "/runtime.{0}.RuntimeService/Status".format(api), timeout)
        try:
            info = [dict(_fields(entry)) for number, entry in _fields(answer) if number == INFO_FIELD]
            for entry in info:
                if entry.get(1) == b"config":
                    return dict(json.loads(entry[2].decode()))
        except (ValueError, TypeError, LookupError):
            raise OSError("its answer is garbled") from None
    return None


def _call(path: str, method: str, timeout: float) -> bytes:
    answer = b""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(timeout)
        connection.connect(path)
        connection.sendall(_request(method))
        with connection.makefile("rb") as stream:
            for _frame_number in range(MAX_FRAMES):
                head = stream.read(9)
                if len(head) < 9:
                    raise OSError("it closed the connection")
                kind, flags = head[3], head[4]
                payload = stream.read(int.from_bytes(head[:3], "big"))
                if kind == DATA:
                    answer += payload
                elif kind == SETTINGS and not flags & ACK:
                    connection.sendall(_frame(SETTINGS, ACK, 0, b""))
                elif kind in (RST_STREAM, GOAWAY) or (kind == HEADERS and flags & END_STREAM):
                    break
    # gRPC puts a flag and a length before the message.
    return answer[5:]


def _request(method: str) -> bytes:
    headers = (
        (":method", "POST"),
        (":scheme", "http"),
        (":path", method),
        (":authority", "localhost"),
        ("content-type", "application/grpc"),
        ("te", "trailers"),
    )
    literals = b"".join(b"\0" + _sized(name) + _sized(value) for name, value in headers)
    return b"".join(
        (
            b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
            _frame(SETTINGS, 0, 0, struct.pack(">HI", INITIAL_WINDOW_SIZE, MAX_ANSWER_BYTES)),
            _frame(WINDOW_UPDATE, 0, 0, struct.pack(">I", MAX_ANSWER_BYTES)),
            _frame(HEADERS, END_HEADERS, 1, literals),
            _frame(DATA, END_STREAM, 1, struct.pack(">BI", 0, len(VERBOSE_REQUEST)) + VERBOSE_REQUEST),
        )
    )


def _sized(text: str) -> bytes:
    return bytes([len(text)]) + text.encode()


def _frame(kind: int, flags: int, stream: int, payload: bytes) -> bytes:
    return len(payload).to_bytes(3, "big") + struct.pack(">BBI", kind, flags, stream) + payload


def _fields(message: bytes) -> Iterator[Tuple[int, bytes]]:
    """The length-delimited fields of a protobuf message. The only other kind in this answer is the varint."""
    position = 0
    while position < len(message):
        tag, position = _varint(message, position)
        size, position = _varint(message, position)
        if tag & 7 == 2:
            yield tag >> 3, message[position : position + size]
            position += size


def _varint(message: bytes, position: int) -> Tuple[int, int]:
    value = shift = 0
    while True:
        byte = message[position]
        value |= (byte & 0x7F) << shift
        position, shift = position + 1, shift + 7
        if byte < 0x80:
            return value, position
