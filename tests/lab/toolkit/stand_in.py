#!/usr/bin/python3 -IS
"""Stand-ins for the programs of NVIDIA's container toolkit, chosen by the name that this file is run under.

As with the originals, a container has libcuda only if the hook or a CDI spec brought it, and sees only its own GPUs.
"""

import ctypes
import glob
import json
import os
import re
import sys

VERSION = "@VERSION@"
LIBRARIES = "/usr/lib/x86_64-linux-gnu"
# What the stand-in libcuda reads; a container gets a copy with only its own GPUs.
GPUS = "/run/labgpu/cuda"
CONFIG = "/etc/nvidia-container-runtime/config.toml"
HOOK = "/usr/bin/nvidia-container-runtime-hook"
REQUESTS = "/var/run/nvidia-container-devices/"
NO_GIDS = "no-additional-gids-for-device-nodes"
DEFAULT_CONFIG = """\
[nvidia-container-cli]
#no-cgroups = false

[nvidia-container-runtime]
runtimes = ["runc", "crun"]
"""
CONTAINER_SMI = f"""#!/bin/sh
[ "$*" = -L ] || {{ echo "In a container, this stand-in knows only -L."; exit 2; }}
number=0
while read -r word uuid address major minor memory fault name; do
    [ "$word" = init ] && {{ echo "Failed to initialize NVML: Unknown Error"; exit 255; }}
    [ "$word" = gpu ] && echo "GPU $number: $name (UUID: $uuid)" && number=$((number + 1))
done <{GPUS}
exit 0
"""
MS_BIND, CLONE_NEWNS = 0x1000, 0x20000


def read(path):
    try:
        with open(path) as stream:
            return stream.read()
    except FileNotFoundError:
        return ""


def write(path, text, mode=0o644):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "w") as stream:
        stream.write(text)
    os.chmod(path, mode)


def driver(failure):
    """The driver's version and its GPUs' UUIDs."""
    state = read(GPUS)
    loaded = re.search(r"(?m)^driver (\S+)", state)
    if not loaded or not os.path.exists(f"{LIBRARIES}/libcuda.so.1"):
        sys.exit(f"{failure}: driver not loaded")
    if not os.path.exists(f"{LIBRARIES}/libcuda.so.{loaded[1]}"):
        sys.exit(f"{failure}: driver/library version mismatch")
    return loaded[1], re.findall(r"(?m)^gpu (\S+)", state)


def container():
    """A hook's container: its process, its root and its spec."""
    state = json.load(sys.stdin)
    spec = json.loads(read(state["bundle"] + "/config.json"))
    return state.get("pid"), os.path.join(state["bundle"], spec["root"]["path"]), spec


def expose(root, version, uuids, extra=""):
    earlier = re.findall(r"(?m)^gpu (\S+)", read(root + GPUS))
    lines = [line for line in read(GPUS).splitlines() if line[:4] != "gpu " or line.split()[1] in uuids + earlier]
    write(root + GPUS, "\n".join(lines) + "\n" + extra)
    write(root + "/usr/bin/nvidia-smi", CONTAINER_SMI, 0o755)
    if not os.path.lexists(f"{root}{LIBRARIES}/libcuda.so.1"):
        os.symlink(f"libcuda.so.{version}", f"{root}{LIBRARIES}/libcuda.so.1")


def requested(spec, environment):
    """Mounts come first, if they count. The variable counts in a container with SYS_ADMIN, whatever the settings."""
    top = read(CONFIG).split("\n[")[0]
    if re.search(r"(?m)^accept-nvidia-visible-devices-as-volume-mounts = true", top):
        targets = [mount["destination"] for mount in spec["mounts"] if mount.get("source") == "/dev/null"]
        names = [path.removeprefix(REQUESTS) for path in targets if path.startswith(REQUESTS)]
        if names:
            return ",".join(names)
    doubts = re.search(r"(?m)^accept-nvidia-visible-devices-envvar-when-unprivileged = false", top)
    privileged = "CAP_SYS_ADMIN" in (spec["process"].get("capabilities") or {}).get("bounding", ())
    return environment.get("NVIDIA_VISIBLE_DEVICES", "") if privileged or not doubts else ""


def runtime_hook(words):
    if words != ["prestart"]:
        sys.exit(2)
    pid, root, spec = container()
    environment = dict(item.partition("=")[::2] for item in spec["process"].get("env", ()))
    asked = requested(spec, environment)
    if asked in ("", "void"):
        return
    version, uuids = driver("nvidia-container-cli: initialization error: nvml error")
    known = {"all": uuids, "none": [], **{name: [uuid] for n, uuid in enumerate(uuids) for name in (str(n), uuid)}}
    for name in set(asked.split(",")) - set(known):
        sys.exit(f"nvidia-container-cli: device error: {name}: unknown device")
    libc, library = ctypes.CDLL(None, use_errno=True), f"{LIBRARIES}/libcuda.so.{version}"
    if libc.setns(os.open(f"/proc/{pid}/ns/mnt", os.O_RDONLY), CLONE_NEWNS):
        sys.exit("nvidia-container-cli: namespace error: " + os.strerror(ctypes.get_errno()))
    capabilities = (environment.get("NVIDIA_DRIVER_CAPABILITIES") or "compute,utility").split(",")
    if {"compute", "all"} & set(capabilities) and not os.path.exists(root + library):
        write(root + library, "")
        if libc.mount(library.encode(), (root + library).encode(), None, MS_BIND, None):
            sys.exit("nvidia-container-cli: mount error: " + os.strerror(ctypes.get_errno()))
    denied = re.search(r"(?m)^no-cgroups = true", read(CONFIG))
    expose(root, version, [uuid for name in asked.split(",") for uuid in known[name]], "init 100\n" if denied else "")


def cdi_hook(words):
    if len(words) != 3 or words[0] != "expose":
        sys.exit(2)
    expose(container()[1], words[1], words[2].split(","))


def runtime(words):
    """Adds the hook to a container that is being created, and hands over to runc."""
    if "create" in words:
        bundle = next((words[n + 1] for n, word in enumerate(words) if word in ("--bundle", "-b")), ".")
        spec = json.loads(read(bundle + "/config.json"))
        hooks = spec["hooks"] = spec.get("hooks") or {}
        if all(hook["path"] != HOOK for hook in hooks.setdefault("prestart", [])):
            hooks["prestart"].append({"path": HOOK, "args": [HOOK, "prestart"]})
        write(bundle + "/config.json", json.dumps(spec))
    listed = re.search(r"(?m)^runtimes = (.*)", read(CONFIG) or DEFAULT_CONFIG)
    for name in json.loads(listed[1]):
        for path in [name] if "/" in name else [f"{folder}/{name}" for folder in ("/usr/sbin", "/usr/bin")]:
            if os.path.exists(path):
                os.execv(path, [path, *words])
    sys.exit("error constructing low-level runtime: error locating runtime")


def options(words, valued, switches=()):
    found, rest = {}, iter(words)
    for word in rest:
        name, equals, value = word.partition("=")
        if name not in (*valued, *switches):
            sys.exit(f"flag provided but not defined: {name}")
        found[name] = True if name in switches else value if equals else next(rest)
    return found


def cdi_generate(words):
    variables = {
        "--output": "NVIDIA_CTK_CDI_OUTPUT_FILE_PATH",
        "--format": "NVIDIA_CTK_CDI_GENERATE_OUTPUT_FORMAT",
        "--feature-flag": "NVIDIA_CTK_CDI_GENERATE_FEATURE_FLAGS",
        "--device-name-strategy": "NVIDIA_CTK_CDI_GENERATE_DEVICE_NAME_STRATEGIES",
    }
    # The variables came with the refresh service.
    given = {flag: os.environ.get(name, "") if release() >= (1, 18) else "" for flag, name in variables.items()}
    given.update(options(words, variables))
    version, uuids = driver("failed to generate CDI spec: failed to initialize NVML")
    gids = release() >= (1, 19) and NO_GIDS not in given["--feature-flag"].split(",")
    by_type = given["--device-name-strategy"] == "type-index"

    def device(name, chosen):
        hook = {"hookName": "createContainer", "path": "/usr/bin/nvidia-cdi-hook"}
        edits = {"hooks": [dict(hook, args=["nvidia-cdi-hook", "expose", version, ",".join(chosen)])]}
        return {"name": name, "containerEdits": dict(edits, **({"additionalGids": [44]} if gids else {}))}

    names = {name: [uuid] for n, uuid in enumerate(uuids) for name in ([f"gpu{n}"] if by_type else [str(n), uuid])}
    library = f"{LIBRARIES}/libcuda.so.{version}"
    spec = {
        "cdiVersion": "0.7.0" if gids else "0.3.0" if by_type else "0.5.0",
        "kind": "nvidia.com/gpu",
        "devices": [device(name, chosen) for name, chosen in dict(names, all=uuids).items()],
        "containerEdits": {
            "deviceNodes": [
                {"path": path} for path in sorted(glob.glob("/dev/nvidia[0-9]") + glob.glob("/dev/nvidiactl"))
            ],
            "mounts": [{"hostPath": library, "containerPath": library, "options": ["ro", "nosuid", "nodev", "bind"]}],
        },
    }
    text = json.dumps(spec) if given["--format"] == "json" else "\n".join(["---", *yaml_lines(spec)]) + "\n"
    print(f'level=info msg="Generated CDI spec with version {spec["cdiVersion"]}"', file=sys.stderr)
    if given["--output"]:
        write(given["--output"], text)
    else:
        sys.stdout.write(text)


def yaml_lines(value):
    if isinstance(value, list):
        return [("  " if n else "- ") + line for item in value for n, line in enumerate(yaml_lines(item))]
    if not isinstance(value, dict):
        return [json.dumps(value) if str(value).isdigit() else value]
    lines = []
    for key, item in value.items():
        below = yaml_lines(item)
        nested = isinstance(item, list | dict)
        lines += [f"{key}:", *("    " + line for line in below)] if nested else [f"{key}: {below[0]}"]
    return lines


def configure(words):
    given = options(words, ["--set", "--config-file"], ["--in-place"])
    path = given.get("--config-file", CONFIG)
    text = read(path) or DEFAULT_CONFIG
    if "--set" in given:
        name, _equals, value = given["--set"].partition("=")
        if name not in ("nvidia-container-cli.no-cgroups", "nvidia-container-runtime.runtimes"):
            sys.exit(f"invalid config option: {name}")
        key = name.partition(".")[2]
        text = re.sub(
            f"(?m)^#?{key} = .*", f"{key} = {json.dumps(value.split(':')) if key == 'runtimes' else value}", text
        )
    if "--in-place" in given:
        write(path, text)
    else:
        sys.stdout.write(text)


def release():
    return tuple(int(part) for part in VERSION.split("."))


def ctk(words):
    if words == ["--version"]:
        print(f"NVIDIA Container Toolkit CLI version {VERSION}\ncommit: stand-in")
    elif words[:2] == ["cdi", "generate"]:
        cdi_generate(words[2:])
    elif words[:1] == ["config"]:
        configure(words[1:])
    else:
        sys.exit(f"No help topic for '{' '.join(words)}'")


PROGRAMS = {
    "nvidia-ctk": ctk,
    "nvidia-container-runtime": runtime,
    "nvidia-container-runtime-hook": runtime_hook,
    "nvidia-cdi-hook": cdi_hook,
}

if __name__ == "__main__":
    PROGRAMS[os.path.basename(sys.argv[0])](sys.argv[1:])
