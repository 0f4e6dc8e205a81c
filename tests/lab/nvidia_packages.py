"""Stand-ins for NVIDIA's package repository and Fabric Manager's archive. The modules are built by the real DKMS."""

from lab import nvidia, packages, rpms
from lab.packages import Link

URL = "https://developer.download.nvidia.com/compute/cuda/repos/{platform}/x86_64/"
LIBRARIES = "/usr/lib/x86_64-linux-gnu"
UNITS = "/lib/systemd/system"
SWITCH_DATA = "/usr/share/nvidia/nvswitch"
FABRIC_MANAGER = """\
#!/bin/sh -e
[ "$1" != --version ] || {{ echo "Fabric Manager version is : {version}"; exit; }}
[ "$1" = {flag} ] && [ -r "$2" ] && [ -r {data}/dgxh100_hgxh100_topology ] || {{ echo "no files"; exit 1; }}
[ "$(cat /sys/module/nvidia/version)" = {version} ] || {{ echo "the driver's version does not match"; exit 1; }}
while sleep 86400; do :; done &
"""
FABRIC_UNIT = """\
[Service]
Type=forking
ExecStart=/usr/bin/nv-fabricmanager {flag} {data}/fabricmanager.cfg

[Install]
WantedBy=multi-user.target
"""


# As Ubuntu's.
PERSISTENCE_UNIT = """\
[Service]
Type=forking
ExecStart=/usr/bin/nvidia-persistenced --user nobody --no-persistence-mode --verbose
ExecStopPost=/bin/rm -rf /var/run/nvidia-persistenced
"""


def nvlsm_archive(version):
    root = f"nvlsm-linux-x86_64-{version}-archive"
    files = {f"{root}/share/nvidia/nvlsm/{name}.conf": "" for name in ("nvlsm", "grpc_mgr", "device_configuration")}
    files.update({f"{root}/sbin/nvlsm": "#!/bin/sh\n", f"{root}/lib/libgrpc_mgr.so": ""})
    return packages.stored(f"{root}.tar.xz", packages.tar(files, "xz"))


def _fabric_files(version):
    """Each file's place in the archive, its place in the package, and its content."""
    # The arguments that the unit passes changed in July 2025.
    flag = "--fm-config-file" if version >= "580" else "-c"
    program = FABRIC_MANAGER.format(version=version, data=SWITCH_DATA, flag=flag)
    return [
        ("bin", "/usr/bin", "nv-fabricmanager", program),
        ("etc", SWITCH_DATA, "fabricmanager.cfg", "FABRIC_MODE=0\n"),
        ("share/nvidia/nvswitch", SWITCH_DATA, "dgxh100_hgxh100_topology", "stand-in\n"),
        ("systemd", UNITS, "nvidia-fabricmanager.service", FABRIC_UNIT.format(data=SWITCH_DATA, flag=flag)),
    ]


def fabric_manager_archive(version):
    root = f"fabricmanager-linux-x86_64-{version}-archive"
    files = {f"{root}/{folder}/{name}": content for folder, _, name, content in _fabric_files(version)}
    files[f"{root}/lib/libnvfm.so.1"] = packages.shared_library("libnvfm.so.1")
    return packages.stored(f"{root}.tar.xz", packages.tar(files, "xz"))


def _sources(version):
    files = nvidia.module_sources(version, "open")
    modules = [name.removesuffix(".c") for name in files if name.endswith(".c")]
    entry = 'BUILT_MODULE_NAME[{0}]="{1}"\nDEST_MODULE_LOCATION[{0}]="/kernel/drivers/video"\n'
    values = {"__VERSION_STRING": version, "__JOBS": "1", "__EXCLUDE_MODULES": ""}
    values["__DKMS_MODULES"] = "".join(entry.format(*item) for item in enumerate(modules))
    for name, value in values.items():
        files["dkms.conf"] = files["dkms.conf"].replace(name, value)
    return {f"/usr/src/nvidia-{version}/{name}": content for name, content in files.items()}


def _set(version, modules_name, at_version):
    """Name, files, what runs after installing and before removing, and dependencies, of each package."""
    driver = nvidia.driver_files(version)
    libraries = {}
    for name in ("libnvidia-ml.so", "libcuda.so"):
        libraries[f"{LIBRARIES}/{name}.{version}"] = driver[f"{name}.{version}"]
        libraries[f"{LIBRARIES}/{name}.1"] = Link(f"{name}.{version}")
    daemon = {
        "/usr/bin/nvidia-persistenced": driver["nvidia-persistenced"],
        f"{UNITS}/nvidia-persistenced.service": PERSISTENCE_UNIT,
    }
    dkms = f"-m nvidia -v {version}"
    parts = ", ".join(map(at_version, ["libnvidia-ml1", "libnvidia-nvvm4", "nvidia-persistenced", "nvidia-modprobe"]))
    fabric = {f"{folder}/{name}": content for _, folder, name, content in _fabric_files(version)}
    return [
        (modules_name, _sources(version), f"dkms install {dkms}", f"dkms remove {dkms} --all", "dkms"),
        ("nvidia-driver-cuda", {"/usr/bin/nvidia-smi": driver["nvidia-smi"]}, "", "", parts),
        ("libnvidia-ml1", libraries, "ldconfig", "", ""),
        ("libnvidia-nvvm4", {}, "", "", ""),
        ("nvidia-persistenced", daemon, "", "", ""),
        ("nvidia-modprobe", {"/usr/bin/nvidia-modprobe": driver["nvidia-modprobe"]}, "", "", ""),
        ("nvidia-fabricmanager", fabric, "", "", ""),
    ]


def _trust(lab, platform, key):
    keys = lab.catalog.setdefault("driver_repositories", {}).setdefault("cuda", {}).setdefault("keys", {})
    keys[platform] = {"file": "lab.pub", "fingerprint": key.fingerprint}
    lab.server.add(URL.format(platform=platform) + "lab.pub", key.armored)


def publish_debs(lab, *versions, platform="debian12"):
    """Only a pin keeps this set at one version, since each dependency also takes a newer one."""
    debs = []
    for version in versions:
        for name, files, after, before, needs in _set(
            version, "nvidia-kernel-open-dkms", f"{{}} (>= {version})".format
        ):
            scripts = {"postinst": f"#!/bin/sh -e\n{after}\n", "prerm": f"#!/bin/sh -e\n{before}\n"}
            debs.append(packages.deb(name, f"{version}-1", files, scripts, Depends=needs))
    key = packages.SigningKey("nvidia")
    packages.apt_repository(lab.server.path(URL.format(platform=platform)), debs, key)
    _trust(lab, platform, key)


def publish_rpms(lab, *versions, platform="rhel9"):
    built = []
    for version in versions:
        for name, files, after, before, needs in _set(version, "kmod-nvidia-open-dkms", f"{{}} = 3:{version}".format):
            scripts = {when: text for when, text in (("post", after), ("preun", before)) if text}
            built.append(rpms.rpm(name, f"3:{version}-1.el9", files, scripts, Requires=needs))
    key = packages.SigningKey("nvidia")
    for path in rpms.repository(built, key).iterdir():
        lab.server.add(URL.format(platform=platform) + path.name, path)
    _trust(lab, platform, key)
