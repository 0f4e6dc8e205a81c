"""A stand-in kernel and its headers, under Debian's package names. Debian's real headers take minutes to use."""

from dataclasses import dataclass, field

from lab import architecture, images, packages
from lab.host import FILES, cached, run
from lab.packages import Link

BUILT_IN = "overlay br_netfilter bridge nf_conntrack ip_tables vxlan veth ipmi_msghandler".split()
FLAVOR = f"-{architecture.DEBIAN}"


@dataclass(frozen=True)
class Kernel:
    """compiler is the gcc that built it, by default the image's. A site-built kernel has no meta packages."""

    release: str = f"6.1.0-26{FLAVOR}"
    compiler: str = field(default_factory=images.compiler)

    @property
    def is_debians(self):
        return self.release.endswith(FLAVOR)

    @property
    def version(self):
        return self.release.removesuffix(FLAVOR) if self.is_debians else "1-1"

    @property
    def gcc(self):
        name = "gcc-" + self.compiler.split(".")[0] if self.is_debians else "gcc"
        return f"{name} (Debian {self.compiler}-1) {self.compiler}"

    @property
    def banner(self):
        linker = "GNU ld (GNU Binutils for Debian) 2.40"
        return f"Linux version {self.release} (lab@stand-in) ({self.gcc}, {linker}) #1 SMP PREEMPT_DYNAMIC"

    @property
    def config(self):
        major, minor, patch = (int(part) for part in self.compiler.split("."))
        return (
            f'CONFIG_CC_VERSION_TEXT="{self.gcc}"\nCONFIG_CC_IS_GCC=y\n'
            f"CONFIG_GCC_VERSION={major * 10000 + minor * 100 + patch}\n"
            'CONFIG_MODULES=y\nCONFIG_MODULE_SIG=y\nCONFIG_MODULE_SIG_HASH="sha256"\nCONFIG_DRM_NOUVEAU=m\n'
        )

    def _module(self, name):
        def build(folder):
            names = [f'-DUTS_RELEASE="{self.release}"', f'-DKBUILD_MODNAME="{name}"']
            source = 'MODULE_LICENSE("GPL"); MODULE_INFO(intree, "Y");'
            options = [*names, "-include", FILES / "module.h", "-xc", "-c", "-", "-o", folder / "ko"]
            run(architecture.GCC, *options, input=source)

        return cached(name, [architecture.NAME, self.release, FILES / "module.h"], build) / "ko"

    def image_files(self):
        modules = f"/lib/modules/{self.release}"
        return {
            f"/boot/vmlinuz-{self.release}": self.banner + "\n",
            f"/boot/config-{self.release}": self.config,
            f"/boot/System.map-{self.release}": "",
            f"{modules}/kernel/drivers/gpu/drm/nouveau/nouveau.ko": self._module("nouveau"),
            f"{modules}/kernel/drivers/infiniband/core/ib_uverbs.ko": self._module("ib_uverbs"),
            f"{modules}/modules.builtin": "".join(f"kernel/{name}.ko\n" for name in BUILT_IN),
            f"{modules}/modules.builtin.modinfo": "",
            f"{modules}/modules.order": "",
        }

    def header_files(self):
        root = f"/usr/src/linux-headers-{self.release}"
        return {
            f"/lib/modules/{self.release}/build": Link(root),
            f"{root}/Makefile": FILES / "kbuild.mk",
            f"{root}/.config": self.config,
            f"{root}/Module.symvers": "",
            f"{root}/scripts/sign-file": FILES / "sign-file",
            f"{root}/include/config/kernel.release": self.release + "\n",
            f"{root}/include/generated/utsrelease.h": f'#define UTS_RELEASE "{self.release}"\n',
            f"{root}/include/generated/compile.h": f'#define LINUX_COMPILER "{self.gcc}"\n',
            f"{root}/include/linux/kernel.h": "",
            f"{root}/include/linux/module.h": FILES / "module.h",
        }

    def image(self):
        hooks = f"run-parts --exit-on-error --arg={self.release} --arg=/boot/vmlinuz-{self.release}"
        scripts = {
            "postinst": _script(
                f"depmod {self.release}",
                f"[ ! -d /etc/kernel/postinst.d ] || {hooks} /etc/kernel/postinst.d",
                f"update-initramfs -c -k {self.release}",
                "update-grub",
            ),
            "prerm": _script(f"[ ! -d /etc/kernel/prerm.d ] || {hooks} /etc/kernel/prerm.d"),
            "postrm": _script(f"update-initramfs -d -k {self.release}", "update-grub"),
        }
        return packages.deb(f"linux-image-{self.release}", self.version, self.image_files(), scripts)

    def headers(self):
        hooks = "/etc/kernel/header_postinst.d"
        scripts = {"postinst": _script(f"[ ! -d {hooks} ] || run-parts --exit-on-error --arg={self.release} {hooks}")}
        return packages.deb(f"linux-headers-{self.release}", self.version, self.header_files(), scripts)

    def extra_modules(self):
        """As on Ubuntu, the driver of a network card is in a package of its own."""
        files = {f"/lib/modules/{self.release}/kernel/drivers/net/ethernet/intel/ice/ice.ko": self._module("ice")}
        scripts = {"postinst": _script(f"depmod {self.release}")}
        needs = f"linux-image-{self.release}"
        return packages.deb(f"linux-modules-extra-{self.release}", self.version, files, scripts, Depends=needs)

    def meta(self, kind):
        """A package such as linux-headers-amd64, in a list that is empty for a site-built kernel."""
        if not self.is_debians:
            return []
        return [packages.deb(f"linux-{kind}{FLAVOR}", self.version, Depends=f"linux-{kind}-{self.release}")]


def _script(*lines):
    return "\n".join(["#!/bin/sh -e", '[ -z "$LAB_PROVISIONING" ] || exit 0', *lines, ""])
