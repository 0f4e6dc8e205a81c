# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Docker's daemon.json: strict reading, and a merge that keeps the site's keys, their order and their indent."""

import copy
import json
import re
from typing import Any, Dict, List, Optional, Sequence, Tuple

from ...core.versions import at_least
from .config_text import Malformed, dig, line_of, table_at
from .wants import View, Want

Config = Dict[str, Any]

CDI_AVAILABLE = "25.0"
CDI_BY_DEFAULT = "28.2"
# A flag and its key have the same name, apart from these.
KEY_OF_FLAG = {
    "-H": "hosts",
    "-D": "debug",
    "-s": "storage-driver",
    "--host": "hosts",
    "--add-runtime": "runtimes",
    "--authorization-plugin": "authorization-plugins",
    "--default-address-pool": "default-address-pools",
    "--default-ulimit": "default-ulimits",
    "--dns-opt": "dns-opts",
    "--exec-opt": "exec-opts",
    "--insecure-registry": "insecure-registries",
    "--label": "labels",
    "--log-opt": "log-opts",
    "--registry-mirror": "registry-mirrors",
    "--storage-opt": "storage-opts",
}


def parse(text: str) -> Config:
    def without_repeats(pairs: List[Tuple[str, Any]]) -> Config:
        table: Config = {}
        for key, value in pairs:
            if key in table:
                # Writing the file back would lose one of the two.
                raise Malformed("the key {0} appears twice".format(key), _last_line(text, json.dumps(key)))
            table[key] = value
        return table

    def refuse(word: str) -> None:
        raise Malformed("{0} is not a JSON value".format(word), _last_line(text, word))

    try:
        config = json.loads(text, object_pairs_hook=without_repeats, parse_constant=refuse) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise Malformed("not valid JSON ({0})".format(error.msg), error.lineno) from None
    except RecursionError:
        raise Malformed("it is nested too deeply") from None
    if not isinstance(config, dict):
        raise Malformed("the file must hold one JSON object", 1)
    for keys in (("runtimes",), ("runtimes", "nvidia"), ("features",)):
        if not isinstance(dig(config, *keys), (dict, type(None))):
            raise Malformed("{0} must be an object".format(".".join(keys)), _last_line(text, json.dumps(keys[-1])))
    return config


def view(config: Config, version: Optional[str]) -> View:
    result: View = {
        "runtimes": {name: {"binary": dig(entry, "path")} for name, entry in table_at(config, "runtimes").items()},
        "default_runtime": config.get("default-runtime") or "runc",
    }
    chosen = dig(config, "features", "cdi")
    # A site that has switched CDI off has decided.
    if version and at_least(version, CDI_AVAILABLE) and chosen is not False:
        result["cdi"] = bool(chosen) or at_least(version, CDI_BY_DEFAULT)
    return result


def merged(config: Config, want: Want, have: View) -> Config:
    """`have` is the view of the file and the daemon's flags together."""
    result = copy.deepcopy(config)
    if "nvidia" in want and dig(have, "runtimes", "nvidia", "binary") != want["nvidia"]:
        entry = dict(table_at(result, "runtimes", "nvidia"), path=want["nvidia"])
        entry.pop("runtimeType", None)
        result["runtimes"] = dict(table_at(result, "runtimes"), nvidia=entry)
    if want.get("default_runtime", have["default_runtime"]) != have["default_runtime"]:
        result["default-runtime"] = want["default_runtime"]
    if want.get("cdi") and have.get("cdi") is False:
        result["features"] = dict(table_at(result, "features"), cdi=True)
    return result


def dumps(config: Config, like: str) -> str:
    indent = re.search(r'\n([ \t]+)"', like)
    return json.dumps(config, indent=indent.group(1) if indent else 4, ensure_ascii=False) + "\n"


def flag_keys(words: Sequence[str]) -> List[str]:
    """The keys that dockerd's flags set. It refuses to start if the file has one of them too."""
    flags = {word.partition("=")[0] for word in words if word.startswith("-")}
    return sorted({KEY_OF_FLAG.get(flag, flag.lstrip("-")) for flag in flags})


def _last_line(text: str, token: str) -> int:
    return line_of(text, max(text.rfind(token), 0))
