"""A stand-in for a wheel of PyTorch's own indexes, which the lab cannot reach. It has the layout and no code."""

import zipfile


def files(version, cuda, targets):
    """By their paths in site-packages, as the real wheels have them."""
    record = f"torch-{version}.dist-info"
    return {
        "torch/__init__.py": "",
        "torch/version.py": f"from typing import Optional\n__version__ = {version!r}\ncuda: Optional[str] = {cuda!r}\n",
        "torch/lib/libtorch_python.so": f"\x7fELF\0sm_100\0{targets}\0",
        **({"torch/lib/libtorch_cuda.so": ""} if cuda else {}),
        f"{record}/METADATA": f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\nRequires-Dist: filelock\n",
        f"{record}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{record}/RECORD": "",
    }


def wheel(folder, version, cuda, targets):
    path = folder / f"torch-{version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files(version, cuda, targets).items():
            archive.writestr(name, text)
    return path
