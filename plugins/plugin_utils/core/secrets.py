# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keeps secrets out of plans, and so out of logs and reports.

A plan holds a stand-in for each secret. An action swaps it back only for a module call that Ansible does not log.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ansible import constants

from ...module_utils.core.files import write_atomically
from .settings import Settings, specs

NOT_SAVED = "(not saved)"
# Besides these, only switches, numbers and choices are saved. A new variable is not, until it is listed here.
SAVED = """
bundle_builders bundle_extra_packages bundle_nodes cuda_cudnn_version cuda_extra_versions cuda_nccl_version
cuda_version gpufleet_adopt_dir gpufleet_build_cache gpufleet_bundle gpufleet_environments gpufleet_kubeconfig
gpufleet_lock_file gpufleet_proxy_exceptions gpufleet_report_dir gpufleet_report_findings_url gpufleet_upgrade_batch
gpufleet_upgrade_canaries health_max_drained health_metrics_dir acceptance_expect acceptance_nccl_library
gpu_settings_power_limit gpu_settings_clocks gpu_settings_ecc gpu_settings_compute_mode gpu_settings_mig
gpu_settings_for gpu_settings_mig_parted_file gpu_settings_mig_parted_config nvidia_driver_module_params
gpufleet_python_paths pytorch_interface slurm_proof_user slurm_proof_options cuda_modulefiles_dir
gpufleet_upgrade_check_tasks gpufleet_upgrade_drain_tasks gpufleet_upgrade_return_tasks
gpufleet_upgrade_stop_services horovod_compiler horovod_user horovod_version jupyter_address jupyter_gpus
jupyter_image jupyter_notebooks jupyter_ssh_keys k8s_device_plugin_image k8s_device_plugin_namespace
k8s_device_plugin_proof_namespace k8s_device_plugin_tensorflow_image kernel_headers_kernel_packages
kernel_headers_may_lose_modules gpufleet_ignore_gpus gpufleet_known_findings
kernel_headers_packages kernel_headers_release kubernetes_api_endpoint kubernetes_image_repository
kubernetes_node_address kubernetes_node_name kubernetes_pod_subnet kubernetes_service_subnet kubernetes_version
nvidia_container_toolkit_proof_image nvidia_container_toolkit_version nvidia_driver_installer_flags
nvidia_driver_minimum_version nvidia_driver_packages nvidia_driver_signing_certificate nvidia_driver_signing_key
nvidia_driver_version openmpi_configure_flags openmpi_cuda openmpi_interface openmpi_version
tensorflow_wheel_build_host tensorflow_wheel_compute_capabilities tensorflow_wheel_cpu_flags tensorflow_wheel_image
tensorflow_wheel_python_packages tensorflow_wheel_python_packages_without_deps tensorflow_wheel_system_packages
""".split()  # noqa: SIM905
# The parts of a plan into which free-form settings are copied. Only actions read them.
FREE_FORM_PARTS = ("inputs", "options", "documents", "patches")
# Shorter values cannot be told from ordinary words in a tool's output.
SHORTEST_IN_TEXT = 8
_IN_TEXT = re.compile(
    r"(?<=://)[^/\s]+(?=@)|(?<=[^\s/]\?)[\w%.~-][^\s#]*"
    r"|(?:(?<=token=)|(?<=password=)|(?<=passwd=)|(?<=secret=)|(?<=api[-_]key=)|(?<=access[-_]key=))\S+",
    re.IGNORECASE,
)
_JOIN_TOKEN = re.compile(r"(?<=--token[ =])\S+|(?<=--certificate-key[ =])\S+")
_STAND_IN = re.compile(r"\(secret-[0-9a-f]{16}\)")


def is_saved(name: str) -> bool:
    spec = specs()[name]
    return name in SAVED or "choices" in spec or spec.get("type") in ("bool", "int")


def without_secrets(settings: Settings) -> Settings:
    """A variable that is not saved shows only whether it was set."""
    return {
        name: value if is_saved(name) or not value or value == specs()[name].get("default") else NOT_SAVED
        for name, value in settings.items()
    }


def hidden(plan: Any, settings: Settings, stand_in: Callable[[str], str] = lambda _secret: "***") -> Any:
    """A copy without the logins, queries and tokens in any setting, or the values of those that are not saved."""
    unsaved = [settings[name] for name, shown in without_secrets(settings).items() if shown == NOT_SAVED]
    # A catalog's versions and checksums are no secret, and orders need them.
    whole = set(_texts([value for value in unsaved if value is not settings["gpufleet_catalog"]]))
    pieces = {piece for text in _texts(settings) for piece in _IN_TEXT.findall(text)}

    def hide(value: Any, free_form: bool) -> Any:
        if isinstance(value, Mapping):
            return {key: hide(item, free_form or key in FREE_FORM_PARTS) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [hide(item, free_form) for item in value]
        if not isinstance(value, str):
            return value
        if free_form and value and value in whole:
            return stand_in(value)
        return _IN_TEXT.sub(lambda found: stand_in(found[0]) if found[0] in pieces else found[0], value)

    return hide(plan, False) if whole or pieces else plan


def scrubbed(text: str, settings: Settings, more: Iterable[str] = ()) -> str:
    """A tool's output without what looks like a login or a token, and without the values that are not saved."""
    unsaved = [settings[name] for name, shown in without_secrets(settings).items() if shown == NOT_SAVED]
    whole = _texts([value for value in unsaved if value is not settings["gpufleet_catalog"]])
    pieces = [piece for value in _texts(settings) for piece in _IN_TEXT.findall(value)]
    passwords = [unquote(piece.partition(":")[2]) for piece in pieces]
    secrets = {value for value in (*whole, *pieces, *passwords, *more) if len(value) >= SHORTEST_IN_TEXT}
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    return _JOIN_TOKEN.sub("***", _IN_TEXT.sub("***", text))


class Vault:
    """Holds the secrets behind the stand-ins, in the private folder that Ansible makes for a run and then deletes."""

    def __init__(self, folder: str | None = None) -> None:
        self.folder = Path(folder or constants.DEFAULT_LOCAL_TMP) / "gpufleet-secrets"
        self.revealed: dict[str, str] = {}

    def stand_in(self, secret: str) -> str:
        """The folder's random name salts it, so a log does not help anyone to guess a weak password."""
        name = f"(secret-{hashlib.sha256(f'{self.folder}{secret}'.encode()).hexdigest()[:16]})"
        if not (self.folder / name).exists():
            write_atomically(str(self.folder / name), secret.encode(), 0o600)
        return name

    def reveal(self, value: Any) -> Any:
        def secret_of(found: re.Match[str]) -> str:
            if not (self.folder / found[0]).exists():
                return found[0]
            secret = (self.folder / found[0]).read_bytes().decode()
            self.revealed[secret] = found[0]
            return secret

        return _with_texts(value, lambda text: _STAND_IN.sub(secret_of, text))

    def conceal(self, value: Any) -> Any:
        """Hide again whatever this action has revealed, also where a tool has quoted it."""

        def conceal_in(text: str) -> str:
            if text in self.revealed:
                return self.revealed[text]
            text = _IN_TEXT.sub(lambda found: self.revealed.get(found[0], found[0]), text)
            for secret in sorted(self.revealed, key=len, reverse=True):
                text = text.replace(secret, self.revealed[secret]) if len(secret) >= SHORTEST_IN_TEXT else text
            return text

        return _with_texts(value, conceal_in) if self.revealed else value


def has_secret(value: Any) -> bool:
    return any(_IN_TEXT.search(text) for text in _texts(value))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(item)


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, Mapping):
        return {key: _with_texts(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
