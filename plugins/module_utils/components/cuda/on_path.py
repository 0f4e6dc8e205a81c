# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The files that point PATH and the loader at the default toolkit."""

import os
from typing import Dict

from ...system.host import Host

DEFAULT_LINK = "/usr/local/cuda"
LOADER_CACHE = "/etc/ld.so.cache"
LOADER_FOLDER = "/etc/ld.so.conf.d"
# Among libraries of one name, the loader takes the one from the file that sorts first.
LOADER_FILE = LOADER_FOLDER + "/000-gpufleet-cuda.conf"
PROFILE_FILE = "/etc/profile.d/gpufleet-cuda.sh"
PROFILE = f"""# Managed by gpufleet.
export CUDA_HOME={DEFAULT_LINK}
case ":$PATH:" in *:{DEFAULT_LINK}/bin:*) ;; *) export PATH="{DEFAULT_LINK}/bin:$PATH" ;; esac
"""


def files_for(toolkit: str) -> Dict[str, str]:
    return {LOADER_FILE: "# Managed by gpufleet.\n{0}/lib64\n".format(toolkit), PROFILE_FILE: PROFILE}


def is_cache_stale(host: Host, toolkit: str) -> bool:
    cached = os.path.getmtime(host.path(LOADER_CACHE)) if host.exists(LOADER_CACHE) else 0
    sources = filter(host.exists, (LOADER_FILE, toolkit + "/lib64"))
    return any(os.path.getmtime(host.path(source)) > cached for source in sources)


def is_on_path(host: Host, toolkit: str) -> bool:
    in_place = all(host.read(file) == content for file, content in files_for(toolkit).items())
    return in_place and not is_cache_stale(host, toolkit)
