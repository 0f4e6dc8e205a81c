"""The one state of a simulated node. Every stand-in reads it, and every change republishes all views."""

import fcntl
import json
import os
import sys
import time

MACHINE = os.uname().machine
STATE = "/lab/node/state.json"
RUN = "/run/labgpu"
UNITS = "/run/systemd/units"
DAEMONS = ("nvidia-persiste", "nv-fabricmanage", "nv-hostengine")


class Exit(Exception):
    """End a stand-in command with this message and status."""

    def __init__(self, message, status=1, stream=sys.stderr):
        super().__init__(message)
        self.status = status
        self.stream = stream


def read():
    with open(STATE) as stream:
        return json.load(stream)


class Change:
    """`with Change() as state:` edits the state under a lock, also when the block raises."""

    def __enter__(self):
        self.lock = os.open(os.path.dirname(STATE), os.O_RDONLY)
        fcntl.flock(self.lock, fcntl.LOCK_EX)
        self.state = read()
        self.state["holders"] = find_holders()
        return self.state

    def __exit__(self, *error):
        from . import views

        write(STATE + ".new", json.dumps(self.state))
        os.rename(STATE + ".new", STATE)
        views.publish(self.state)
        os.close(self.lock)


def find_holders():
    """The real processes that have an NVIDIA device node open."""
    holders = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            descriptors = os.listdir("/proc/%s/fd" % pid)
            name = slurp("/proc/%s/comm" % pid).strip()
        except OSError:
            continue
        targets = {_link("/proc/%s/fd/%s" % (pid, number)) for number in descriptors}
        devices = sorted(target[5:] for target in targets if target.startswith("/dev/nvidia"))
        if devices:
            holders.append({"pid": int(pid), "name": name, "devices": devices})
    return holders


def _link(path):
    try:
        return os.readlink(path)
    except OSError:
        return ""


def dependants(state, name):
    return sorted(other for other, module in state["modules"].items() if name in module["depends"])


def use_count(state, name):
    count = len(dependants(state, name))
    for holder in state["holders"]:
        for device in holder["devices"]:
            count += name == ("nvidia_uvm" if "uvm" in device else "nvidia")
    return count + (name == "nouveau" and state["nouveau"] == "busy")


def working_gpus(state):
    """The GPUs that the loaded driver could initialise."""
    return [gpu for gpu in state["gpus"] if gpu["bound"] == "nvidia" and gpu["initialised"]]


def jobs_on(state, gpu):
    device = "nvidia%d" % gpu["minor"]
    return [holder for holder in state["holders"] if device in holder["devices"] and holder["name"] not in DAEMONS]


def fabric_is_up(seconds=0):
    """The GPUs register so many seconds after the service has started."""
    started = UNITS + "/invocation:nvidia-fabricmanager.service"
    return os.path.lexists(started) and time.time() >= os.lstat(started).st_mtime + seconds


def kernel_log(text):
    stamp = "[%12.6f] " % (time.time() - os.stat(RUN + "/booted").st_mtime)
    with open(RUN + "/dmesg", "a") as stream:
        stream.write(stamp + text.replace("\n", "\n" + " " * len(stamp)) + "\n")


def pause(point):
    """Wait here for as long as a test has set `pause` to this point, so that it can kill the run."""
    if read()["pause"] == point:
        write(RUN + "/paused", str(os.getpid()))
        deadline = time.time() + 900
        while read()["pause"] == point and time.time() < deadline:
            time.sleep(0.5)
        os.remove(RUN + "/paused")


def numbers(version):
    return tuple(int(part) for part in version.split("."))


def slurp(path, default=None):
    try:
        with open(path, errors="replace") as stream:
            return stream.read()
    except OSError:
        if default is None:
            raise
        return default


def write(path, content, mode=None):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as stream:
        stream.write(content if isinstance(content, bytes) else content.encode())
    if mode:
        os.chmod(path, mode)


def link(target, path):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    remove(path)
    os.symlink(target, path)


def remove(path):
    if os.path.lexists(path):
        os.remove(path)


def call(*argv, **options):
    """Run a real command; return its status and its merged output."""
    import subprocess

    try:
        done = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    except FileNotFoundError:
        return 127, "%s: command not found" % argv[0]
    return done.returncode, done.stdout.decode(errors="replace")
