"""Stand-in packages of NVIDIA's container toolkit, with the originals' names, dependencies and side effects."""

from pathlib import Path

from lab.packages import deb

SOURCE = Path(__file__).with_name("stand_in.py")
SETTINGS = "/etc/nvidia-container-toolkit/nvidia-cdi-refresh.env"
REFRESH_UNIT = f"""\
[Unit]
Description=Stand-in for NVIDIA's CDI refresh
ConditionPathExists=/usr/bin/nvidia-smi
[Service]
Type=oneshot
Environment=NVIDIA_CTK_CDI_OUTPUT_FILE_PATH=/var/run/cdi/nvidia.yaml
EnvironmentFile=-{SETTINGS}
ExecStart=/usr/bin/nvidia-smi -L
ExecStart=/usr/bin/nvidia-ctk cdi generate
[Install]
WantedBy=multi-user.target
"""
WATCH_UNIT = """\
[Path]
PathChanged=/lib/modules/%v/modules.dep
[Install]
WantedBy=multi-user.target
"""
WRITE_CONFIG = "#!/bin/sh -e\nnvidia-ctk config --in-place\n"
START_REFRESH = """\
systemctl enable nvidia-cdi-refresh.service nvidia-cdi-refresh.path
systemctl start nvidia-cdi-refresh.service nvidia-cdi-refresh.path || true
"""
OLD_DAEMON_JSON = (
    '{\n    "runtimes": {\n        "nvidia": {"path": "nvidia-container-runtime", "runtimeArgs": []}\n    }\n}\n'
)


def debs(version="1.20.0"):
    """The four packages. From 1.18.0 the first one's script reloads systemd and writes a CDI spec."""
    program, full = SOURCE.read_text().replace("@VERSION@", version), f"{version}-1"
    files = {f"/usr/bin/{name}": program for name in ("nvidia-ctk", "nvidia-container-runtime", "nvidia-cdi-hook")}
    scripts = {"postinst": WRITE_CONFIG}
    if int(version.split(".")[1]) >= 18:
        files["/usr/lib/systemd/system/nvidia-cdi-refresh.service"] = REFRESH_UNIT
        files["/usr/lib/systemd/system/nvidia-cdi-refresh.path"] = WATCH_UNIT
        files[SETTINGS] = "# NVIDIA_CTK_CDI_OUTPUT_FILE_PATH=/var/run/cdi/nvidia.yaml\n"
        scripts = {"postinst": WRITE_CONFIG + START_REFRESH, "conffiles": SETTINGS + "\n"}
    replaced = "nvidia-container-runtime (<= 3.5.0-1), nvidia-container-runtime-hook"
    return [
        deb("nvidia-container-toolkit-base", full, files, scripts, Breaks=replaced, Replaces=replaced),
        deb("libnvidia-container1", full),
        deb("libnvidia-container-tools", full, Depends=f"libnvidia-container1 (= {full})"),
        deb(
            "nvidia-container-toolkit",
            full,
            {"/usr/bin/nvidia-container-runtime-hook": program},
            Depends=f"nvidia-container-toolkit-base (= {full}), libnvidia-container-tools (= {full})",
        ),
    ]


def nvidia_docker2():
    """A node's packages in 2023: nvidia-docker2 owns daemon.json."""
    files, scripts = {"/etc/docker/daemon.json": OLD_DAEMON_JSON}, {"conffiles": "/etc/docker/daemon.json\n"}
    old = deb("nvidia-docker2", "2.13.0-1", files, scripts, Depends="nvidia-container-toolkit (>= 1.13.0-1)")
    return [*debs("1.13.5"), old]
