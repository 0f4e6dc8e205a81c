"""Stand-ins for nvidia-modprobe and nvidia-persistenced, and the version handshake of NVIDIA's libraries."""

import os
import stat

from . import kmod
from .state import MACHINE, Exit, kernel_log, read, slurp, working_gpus, write

LIBRARY_FOLDERS = ("/usr/lib/%s-linux-gnu" % MACHINE, "/usr/lib64")
PID_FILE = "/var/run/nvidia-persistenced/nvidia-persistenced.pid"


def library_version():
    for folder in LIBRARY_FOLDERS:
        if os.path.exists(folder + "/libnvidia-ml.so.1"):
            return os.path.realpath(folder + "/libnvidia-ml.so.1").split(".so.")[1]
    return None


def log_mismatch(library, loaded):
    if os.geteuid() == 0:
        kernel_log(
            "NVRM: API mismatch: the client has the version %s, but\n"
            "NVRM: this kernel module has the version %s.  Please\n"
            "NVRM: make sure that this kernel module and all NVIDIA driver\n"
            "NVRM: components have the same version." % (library, loaded)
        )


def _device(name):
    # No driver serves major 195 here, so the nodes get the numbers of /dev/null and can really be opened.
    if not os.path.exists("/dev/" + name):
        os.mknod("/dev/" + name, stat.S_IFCHR, os.makedev(1, 3))
        os.chmod("/dev/" + name, 0o666)


def make_device_nodes():
    """What any NVIDIA client does first when run as root: load the module and create its nodes."""
    if os.geteuid() == 0 and ("nvidia" in read()["modules"] or not kmod.load("nvidia")):
        _device("nvidiactl")
        for gpu in read()["gpus"]:
            if gpu["bound"] == "nvidia":
                _device("nvidia%d" % gpu["minor"])
            for unit in gpu["mig_devices"]:
                os.makedirs("/dev/nvidia-caps", exist_ok=True)
                for offset in (0, 1):
                    _device("nvidia-caps/nvidia-cap%d" % (3 + gpu["minor"] * 135 + unit["id"] * 9 + offset))


def _options(arguments, short, long):
    import getopt

    try:
        return getopt.gnu_getopt(arguments, short, long.split())[0]
    except getopt.GetoptError as error:
        raise Exit("ERROR: Invalid commandline: %s" % error) from None


def nvidia_modprobe(arguments):
    options = _options(arguments, "c:umslf:", "create-nvidia-device-file= unified-memory modeset nvswitch nvlink")
    flags = {flag for flag, _ in options}
    minors = [int(value.lstrip("=")) for flag, value in options if flag in ("-c", "--create-nvidia-device-file")]
    if flags & {"-u", "--unified-memory"}:
        module, nodes = "nvidia_uvm", ["nvidia-uvm", "nvidia-uvm-tools"] if minors else []
    else:
        module, nodes = "nvidia", ["nvidiactl" if minor == 255 else "nvidia%d" % minor for minor in minors]
    if flags & {"-m", "--modeset"}:
        module, nodes = "nvidia_modeset", nodes + ["nvidia-modeset"]
    if module not in read()["modules"] and kmod.load(module):
        return 1
    for name in nodes:
        _device(name)
    return 0


def persistenced(arguments):
    import pwd
    import signal

    options = dict(
        _options(arguments, "u:g:V", "user= group= verbose persistence-mode no-persistence-mode uvm-persistence-mode")
    )
    failed = "nvidia-persistenced failed to initialize. Check syslog for more details."
    user = options.get("--user") or options.get("-u") or "root"
    try:
        account = pwd.getpwnam(user)
    except KeyError:
        raise Exit("ERROR: Failed to find user ID of user '%s'" % user) from None
    make_device_nodes()
    state = read()
    running = slurp("/proc/%s/comm" % slurp(PID_FILE, "0").strip(), "").startswith("nvidia-persiste")
    if running or not working_gpus(state) or state["modules"]["nvidia"]["version"] != library_version():
        raise Exit(failed)
    gpus = [] if "--no-persistence-mode" in options else working_gpus(state)
    for name in ["nvidiactl"] + ["nvidia%d" % gpu["minor"] for gpu in gpus]:
        os.open("/dev/" + name, os.O_RDWR)
    daemon = os.fork()
    if daemon:
        write(PID_FILE, "%d\n" % daemon)
        return 0
    os.setsid()
    for descriptor in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    os.setuid(account.pw_uid)
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    while True:
        signal.pause()
