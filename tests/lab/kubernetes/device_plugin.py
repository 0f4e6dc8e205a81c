#!/usr/bin/python3
"""A stand-in for NVIDIA's device plugin 0.20. It runs in a pod and speaks the real kubelet's gRPC API.

Like the original it needs the NVIDIA runtime to see any GPU, reads CONFIG_FILE once, and removes its socket as it
stops. Unlike the original it refuses a key that it does not know, and it knows nothing of MIG or device health.
"""

import contextlib
import ctypes
import glob
import json
import os
import signal
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import grpc

FOLDER = "/var/lib/kubelet/device-plugins"
SOCKET = "nvidia-gpu.sock"
RESOURCE = "nvidia.com/gpu"
KIND = "k8s.device-plugin.nvidia.com/gpu"
REQUESTS = "/var/run/nvidia-container-devices"
KEYS = {
    "version": None,
    "flags": {
        "migStrategy": None,
        "failOnInitError": None,
        "plugin": {"passDeviceSpecs": None, "deviceListStrategy": None},
    },
    "sharing": {"timeSlicing": {"resources": None}},
}


def say(text):
    print(text, file=sys.stderr, flush=True)


def field(number, value):
    """A protocol buffer field that holds a string or a message."""
    data = value.encode() if isinstance(value, str) else value
    length, size = b"", len(data)
    while size > 127:
        length, size = length + bytes([size & 127 | 128]), size >> 7
    return bytes([number << 3 | 2]) + length + bytes([size]) + data


def values(message):
    """The fields of a message that has only strings and messages."""
    position = 0
    while position < len(message):
        size = shift = 0
        while True:
            position += 1
            size, shift = size | (message[position] & 127) << shift, shift + 7
            if message[position] < 128:
                break
        yield message[position + 1 : position + 1 + size]
        position += 1 + size


def check_keys(given, known):
    for key, value in given.items():
        if key not in known:
            sys.exit(f"unknown key in the config file: {key}")
        if known[key]:
            check_keys(value, known[key])


def read_config():
    if "CONFIG_FILE" not in os.environ:
        return {}
    with open(os.environ["CONFIG_FILE"]) as stream:
        config = json.load(stream)
    check_keys(config, KEYS)
    if config["version"] != "v1":
        sys.exit(f"unknown version: {config['version']}")
    return config


def find_gpus():
    try:
        cuda = ctypes.CDLL("libcuda.so.1")
    except OSError:
        say("Incompatible strategy detected auto")
        say("If this is a GPU node, did you configure the NVIDIA Container Toolkit?")
        sys.exit("error starting plugins: invalid device discovery strategy")
    count, identity = ctypes.c_int(), ctypes.create_string_buffer(16)
    cuda.cuInit(0)
    cuda.cuDeviceGetCount(ctypes.byref(count))
    return [f"GPU-{uuid.UUID(bytes=identity.raw)}" for n in range(count.value) if not cuda.cuDeviceGetUuid(identity, n)]


def replicate(gpus, config):
    if "sharing" not in config:
        return gpus
    resources = config["sharing"]["timeSlicing"]["resources"]
    if not resources or any(resource["replicas"] < 2 for resource in resources):
        sys.exit("no resources specified, or number of replicas must be >= 2")
    replicas = [resource["replicas"] for resource in resources if resource["name"] == RESOURCE]
    return [f"{gpu}::{n}" for gpu in gpus for n in range(replicas[0])] if replicas else gpus


def describe(gpus):
    """The original reads the host's driver under /driver-root, and names it by the host's paths."""
    found = glob.glob("/driver-root/usr/lib/x86_64-linux-gnu/libcuda.so.*.*")
    if not found:
        sys.exit("failed to get CDI spec: failed to locate libcuda.so")
    library = found[0].removeprefix("/driver-root")
    hook = {"hookName": "createContainer", "path": "/usr/bin/nvidia-cdi-hook"}
    expose = ["nvidia-cdi-hook", "expose", library.partition(".so.")[2]]
    spec = {
        "cdiVersion": "0.5.0",
        "kind": KIND,
        "devices": [{"name": gpu, "containerEdits": {"hooks": [dict(hook, args=[*expose, gpu])]}} for gpu in gpus],
        "containerEdits": {
            "env": ["NVIDIA_VISIBLE_DEVICES=void"],
            "mounts": [{"hostPath": library, "containerPath": library, "options": ["ro", "nosuid", "nodev", "bind"]}],
        },
    }
    with open("/var/run/cdi/k8s.device-plugin.nvidia.com-gpu.json", "w") as stream:
        json.dump(spec, stream)


def handed_over(gpus, strategies):
    """A ContainerAllocateResponse: 1 is a variable, 2 a mount, 4 an annotation and 5 a CDI device."""
    names, answer = [f"{KIND}={gpu}" for gpu in gpus], b""
    if "envvar" in strategies:
        answer += field(1, field(1, "NVIDIA_VISIBLE_DEVICES") + field(2, ",".join(gpus)))
    if "volume-mounts" in strategies:
        answer += field(1, field(1, "NVIDIA_VISIBLE_DEVICES") + field(2, REQUESTS))
        answer += b"".join(field(2, field(1, f"{REQUESTS}/{gpu}") + field(2, "/dev/null")) for gpu in gpus)
    if "cdi-annotations" in strategies:
        answer += field(4, field(1, f"cdi.k8s.io/nvidia-device-plugin_{uuid.uuid4()}") + field(2, ",".join(names)))
    if "cdi-cri" in strategies:
        answer += b"".join(field(5, field(1, name)) for name in names)
    return answer


def serve(devices, strategies):
    def list_and_watch(request, context):
        gone = threading.Event()
        context.add_callback(gone.set)
        yield b"".join(field(1, field(1, device) + field(2, "Healthy")) for device in devices)
        gone.wait()

    def allocate(request, context):
        answer = b""
        for container in values(request):
            gpus = sorted({device.decode().split("::")[0] for device in values(container)})
            answer += field(1, handed_over(gpus, strategies))
        return answer

    methods = {
        "GetDevicePluginOptions": grpc.unary_unary_rpc_method_handler(lambda request, context: b""),
        "ListAndWatch": grpc.unary_stream_rpc_method_handler(list_and_watch),
        "Allocate": grpc.unary_unary_rpc_method_handler(allocate),
    }
    server = grpc.server(ThreadPoolExecutor(4), [grpc.method_handlers_generic_handler("v1beta1.DevicePlugin", methods)])
    server.add_insecure_port(f"unix:{FOLDER}/{SOCKET}")
    server.start()
    with grpc.insecure_channel(f"unix:{FOLDER}/kubelet.sock", [("grpc.default_authority", "localhost")]) as kubelet:
        register = kubelet.unary_unary("/v1beta1.Registration/Register")
        register(field(1, "v1beta1") + field(2, SOCKET) + field(3, RESOURCE), timeout=60, wait_for_ready=True)
    say(f"Registered device plugin for '{RESOURCE}' with Kubelet")
    return server


def stop(*_signal):
    with contextlib.suppress(FileNotFoundError):
        os.unlink(f"{FOLDER}/{SOCKET}")
    os._exit(0)


def main():
    signal.signal(signal.SIGTERM, stop)
    gpus, config = find_gpus(), read_config()
    devices = replicate(gpus, config)
    strategies = config.get("flags", {}).get("plugin", {}).get("deviceListStrategy", ["envvar"])
    if any(name.startswith("cdi-") for name in strategies):
        describe(gpus)
    if not devices:
        say("No devices found. Waiting indefinitely.")
        signal.pause()
    # The original's health check keeps NVML open, and so the module in use.
    with contextlib.suppress(OSError):
        os.open("/dev/nvidiactl", os.O_RDWR)
    while True:
        server = serve(devices, strategies)
        # A kubelet that starts empties the folder.
        while os.path.exists(f"{FOLDER}/{SOCKET}"):
            time.sleep(1)
        server.stop(0).wait()


if __name__ == "__main__":
    main()
