# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs in a pod that asks for no GPU: python -c SOURCE OPTIONS. It makes no context, so it disturbs no job."""

import ctypes
import json
import socket
import sys
import time
from collections.abc import Callable
from typing import Any

MARK = "gpufleet-bystander "
PORT = 8099


def gpus() -> int:
    count = ctypes.c_int()
    try:
        cuda = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return 0
    return 0 if cuda.cuInit(0) or cuda.cuDeviceGetCount(ctypes.byref(count)) else count.value


def error_of(attempt: "Callable[[], object]", seconds: float) -> str:
    """A new cluster's DNS may still be starting."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            attempt()
            return ""
        except OSError as error:
            if time.monotonic() > deadline:
                return str(error)
        time.sleep(1)


def greet(address: str) -> None:
    with socket.create_connection((address, PORT), 5) as connection:
        if connection.recv(100) != MARK.encode():
            raise OSError("something else answered")


def listen() -> None:
    with socket.socket() as server:
        server.bind(("0.0.0.0", PORT))
        server.listen(8)
        for _visit in range(100):
            with server.accept()[0] as connection:
                connection.sendall(MARK.encode())


def main(options: "dict[str, Any]") -> None:
    if options.get("listen"):
        return listen()
    result: dict[str, object] = {"gpus": gpus()}
    if options["name"]:
        result["dns"] = error_of(lambda: socket.getaddrinfo(options["name"], 443), options["seconds"])
    if options["peer"]:
        result["peer"] = error_of(lambda: greet(options["peer"]), options["seconds"] / 4)
    sys.stdout.write(MARK + json.dumps(result) + "\n")
    return None


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
