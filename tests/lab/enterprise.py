"""Nodes that pass for Enterprise Linux: Debian with dpkg taken out and the real dnf, rpm and Python 3.6 put in.

Every rpm is a stand-in, and `yum` is dnf. Each gcc is the image's own under another version number.
"""

import functools
from dataclasses import dataclass

from lab import conda, images, packages
from lab.host import sha256
from lab.kernels import Kernel
from lab.packages import Link
from lab.rpms import repository, rpm

KEPT = "/usr/libexec/lab"
PLUGIN = "/usr/lib/python3/dist-packages/dnf-plugins/versionlock.py"
VAULT_9 = "https://dl.rockylinux.org/vault/rocky/9.4/AppStream/x86_64/os/Packages/k/"
PYTHON = "/python3.6"
DISGUISE = f"""
mkdir -p {KEPT} /etc/rpm /etc/yum.repos.d
ln -s "$(realpath /usr/bin/gcc)" {KEPT}/gcc
mv /usr/sbin/dkms {PLUGIN} {KEPT}
rm -f /usr/bin/cc /usr/bin/gcc /usr/bin/gcc-[0-9]* /usr/bin/g++ /usr/bin/dpkg* /usr/bin/apt* /etc/os-release
rm -rf /var/lib/dpkg /etc/apt/* /etc/dnf/plugins /etc/debian_version
echo '%_dbpath /var/lib/rpm' >/etc/rpm/macros
printf '[main]\\ngpgcheck=1\\nplugins=1\\nbest=1\\nskip_if_unavailable=0\\nretries=1\\n' >/etc/dnf/dnf.conf
ln -sf dnf /usr/bin/yum
"""
GCC = """\
#!/bin/sh
case "$1" in
--version) echo "gcc (GCC) {version}" ;;
-dumpversion | -dumpfullversion) echo {version} ;;
*) exec {kept}/gcc -w -DLAB_GCC={major} -U__VERSION__ '-D__VERSION__="{version}"' "$@" ;;
esac
"""
KERNELS = "ls /boot | sed -n 's/^vmlinuz-//p' | sort -rV"
BOOT_TOOLS = {
    "/usr/sbin/grubby": f"""\
#!/bin/sh -e
[ $# = 1 ] || [ -e "$2" ]
case "$1" in
--default-kernel) sed -n 's,^saved_entry=lab>,/boot/vmlinuz-,p' /boot/grub/grubenv ;;
--set-default) grub-set-default "lab>${{2#/boot/vmlinuz-}}" ;;
--info)
    echo "index=$(($({KERNELS} | grep -nFx "${{2#/boot/vmlinuz-}}" | cut -d: -f1) - 1))"
    grep -q 'ID="7' /etc/os-release || echo "id=\\"lab>${{2#/boot/vmlinuz-}}\\"" ;;
*) exit 1 ;;
esac
""",
    "/usr/sbin/grub2-reboot": f"""\
#!/bin/sh -e
case "$1" in
lab*) grub-reboot "$1" ;;
*) grub-reboot "lab>$({KERNELS} | sed -n "$(($1 + 1))p")" ;;
esac
""",
    "/usr/sbin/dracut": f'#!/bin/sh -e\n[ $# = 3 ]\n[ "$1" = --force ]\n{KEPT}/update-initramfs -c -k "$3"\n',
}
CLOSED_MIRRORS = "".join(
    f"[{name}]\nmirrorlist=http://mirrorlist.centos.org/?release=$releasever&arch=$basearch&repo={repo}\n"
    f"#baseurl=http://mirror.centos.org/centos/$releasever/{repo}/$basearch/\n\n"
    for name, repo in (("base", "os"), ("updates", "updates"), ("extras", "extras"))
)


@dataclass(frozen=True)
class RpmKernel(Kernel):
    name: str = "kernel"

    @property
    def banner(self):
        return f"Linux version {self.release} (lab@stand-in) (gcc version {self.compiler} (Red Hat) (GCC) ) #1 SMP"

    def _rpm(self, suffix, files, scripts=None, provides="", **tags):
        provides = f"installonlypkg(kernel), {provides or 'kernel' + suffix}-uname-r = {self.release}"
        return rpm(self.name + suffix, self.release.removesuffix(".x86_64"), files, scripts, Provides=provides, **tags)

    def rpm(self):
        post = f"depmod {self.release}; dracut --force /boot/initrd.img-{self.release} {self.release}; update-grub"
        return self._rpm("", self.image_files(), {"post": post})

    def core(self):
        return rpm(f"{self.name}-core", self.release.removesuffix(".x86_64"), Provides="installonlypkg(kernel)")

    def devel(self):
        return self._rpm("-devel", self.header_files())

    def matched(self):
        version = self.release.removesuffix(".x86_64")
        return rpm("kernel-devel-matched", version, Requires=f"kernel = {version}, kernel-devel = {version}")


STOCK_7 = RpmKernel("3.10.0-1160.el7.x86_64", "4.8.5")
STOCK_9 = RpmKernel("5.14.0-427.el9.x86_64", "11.4.1")
NEWER_9 = RpmKernel("5.14.0-503.el9.x86_64", "11.4.1")


@functools.cache
def image():
    return images.derive(
        "el", base=images.derive("dnf", packages=["createrepo-c", "dnf", "dnf-plugins-core", "rpm"]), script=DISGUISE
    )


def _compiler(name, version, folder="/usr/bin"):
    script = GCC.format(version=version, kept=KEPT, major=version.split(".")[0])
    return rpm(name, f"{version}-1", {f"{folder}/gcc": script, f"{folder}/cc": Link("gcc")})


def _build_tools(gcc):
    empty = ["make", "glibc-devel", "elfutils-libelf-devel", "gcc-c++", "perl", "libxml2"]
    return [_compiler("gcc", gcc)] + [rpm(name, "1-1") for name in empty]


def _dkms(requires):
    return rpm("dkms", "3.0.10-1", {"/usr/sbin/dkms": Link(f"{KEPT}/dkms")}, Requires=requires)


def _version_lock():
    files = {
        PLUGIN: Link(f"{KEPT}/versionlock.py"),
        "/etc/dnf/plugins/versionlock.conf": "[main]\nenabled=1\nlocklist=/etc/dnf/plugins/versionlock.list\n",
        "/etc/dnf/plugins/versionlock.list": "",
    }
    return rpm("python3-dnf-plugin-versionlock", "4.3-1", files)


def _serve(lab, url, rpms, key):
    for path in repository(rpms, key).iterdir():
        lab.server.add(url + path.name, path)


def publish(lab):
    """Serve the vault and EPEL at their real addresses on the lab's mirror, signed with keys that the lab trusts."""
    vault, scl, epel = "https://vault.centos.org/7.9.2009", "devtoolset-8", "/pub/epel/9/Everything/x86_64/"
    toolset = _compiler(f"{scl}-gcc", "8.3.1", f"/opt/rh/{scl}/root/usr/bin")
    served = [
        ("vault-os", "centos7-x86_64", f"{vault}/os/x86_64/", _build_tools("4.8.5")),
        ("vault-updates", "centos7-x86_64", f"{vault}/updates/x86_64/", [STOCK_7.devel()]),
        ("vault-extras", "centos7-x86_64", f"{vault}/extras/x86_64/", [rpm("container-selinux", "1-1")]),
        ("vault-sclo", "centos7-x86_64", f"{vault}/sclo/x86_64/rh/", [toolset]),
        ("epel", "rhel7", "https://archives.fedoraproject.org/pub/archive/epel/7/x86_64/", [_dkms("gcc, make")]),
        ("epel", "rhel9", f"https://dl.fedoraproject.org{epel}", [_dkms("gcc, (kernel-devel-matched if kernel-core)")]),
    ]
    for name, place, url, rpms in served:
        key = packages.SigningKey("epel" if name == "epel" else "centos")
        _serve(lab, url, rpms, key)
        lab.server.add(url + "KEY", key.armored)
        places = lab.catalog.setdefault("driver_repositories", {}).setdefault(name, {})
        places[place] = {"key_url": url + "KEY", "fingerprint": key.fingerprint}


def site_repository(lab, name, rpms):
    """The files that give a node a signed repository of its own."""
    key = packages.SigningKey("centos")
    _serve(lab, f"https://rpms.example.org/{name}/", rpms, key)
    text = f"[{name}]\nname={name}\nbaseurl={lab.server.url}/rpms.example.org/{name}/\ngpgkey=file:///etc/pki/{name}\n"
    return {f"/etc/yum.repos.d/{name}.repo": text, f"/etc/pki/{name}": key.armored}


def address_of(lab, package):
    """URL#sha256=SUM of a package that is served alone."""
    url = f"https://rpms.example.org/{package.name}"
    lab.server.add(url, package)
    return f"{url}#sha256={sha256(package)}"


def centos7(kernel=STOCK_7, files=None, **options):
    """Node options for fleet(). Its repository files name CentOS's closed servers, as a forgotten server's do."""
    return _options(
        "centos", "7", kernel, {"/etc/yum.repos.d/CentOS-Base.repo": CLOSED_MIRRORS, **(files or {})}, options
    )


def rocky9(lab, **options):
    """Node options for fleet(). Its own repository also has a newer kernel."""
    kernels = [STOCK_9.devel(), STOCK_9.matched(), NEWER_9.rpm(), NEWER_9.devel(), NEWER_9.matched()]
    offered = [*_base("9.4", STOCK_9), *_build_tools("11.4.1"), _version_lock(), *kernels]
    files = site_repository(lab, "baseos", offered)
    return _options("rocky", "9.4", STOCK_9, files, options)


def rocky9_behind(lab, **options):
    """The same, one point release later: only the vault has its kernel's headers, and rpm has no key yet."""
    offered = [*_base("9.5", NEWER_9), *_build_tools("11.4.1"), NEWER_9.devel(), NEWER_9.matched()]
    key = packages.SigningKey("centos")
    _serve(lab, VAULT_9, [STOCK_9.devel(), STOCK_9.matched()], key)
    files = site_repository(lab, "later", offered) | {"/etc/pki/rpm-gpg/RPM-GPG-KEY-Rocky-9": key.armored}
    return _options("rocky", "9.4", STOCK_9, files, options)


def _base(version, kernel):
    release = rpm("system-release", "1-1", Provides=f"system-release(releasever) = {version.split('.')[0]}, /bin/sh")
    return [release, kernel.rpm(), kernel.core(), rpm("kmod", "1-1"), rpm("tar", "1-1")]


def _options(system, version, kernel, files, options):
    return {
        **options,
        "image": image(),
        "kernel": kernel,
        "headers": "missing",
        "isolated": True,
        "podman_args": [f"--volume={conda.python('3.6')}:{PYTHON}:ro"],
        "vars": {"ansible_python_interpreter": f"{PYTHON}/bin/python3.6", **options.get("vars", {})},
        "files": {
            "/etc/os-release": f'NAME="{system}"\nID="{system}"\nVERSION_ID="{version}"\n',
            "/etc/default/grub": "GRUB_DEFAULT=saved\n",
            "/boot/grub/grubenv": f"saved_entry=lab>{kernel.release}\n",
            **{f"/root/base/{package.name}": package for package in _base(version, kernel)},
            **BOOT_TOOLS,
            **files,
        },
    }


def fleet(lab, wanted):
    """Like lab.fleet(), for options from centos7() and rocky9()."""
    nodes = lab.fleet(wanted)
    for node in nodes.values():
        node.run(
            f"mv /usr/sbin/update-initramfs {KEPT} && rpm --install --justdb --noscripts /root/base/*.rpm"
            " && echo 127.0.0.1 mirrorlist.centos.org >>/etc/hosts"
        )
    return nodes
