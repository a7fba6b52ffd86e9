"""Puts this package's hooks in place, before any pack is imported."""

import sys
from collections.abc import Callable
from typing import Any

from torch.nn.modules.module import register_module_parameter_registration_hook

from ..observing.journal import Journal
from ..stand_ins import wrapping
from ..stand_ins.blocks import Skipping
from . import downloads, hub_downloads, lists, networks, placing, readers, settings, uses

WRAPPERS: dict[str, Callable[..., Any]] = {
    "comfy.utils:load_torch_file": readers.load_torch_file,
    "torch.serialization:load": readers.torch_load,
    "torch.jit._serialization:load": readers.torchscript_load,
    "safetensors.torch:load_file": readers.safetensors_load_file,
    "safetensors.torch:load": readers.safetensors_load,
    "gguf.gguf_reader:GGUFReader.__init__": readers.gguf_reader,
    "torch.nn.modules.module:Module.load_state_dict": networks.load_state_dict,
    "accelerate.utils.modeling:set_module_tensor_to_device": networks.set_tensor,
    "comfy.sd:load_state_dict_guess_config": networks.load_core_model,
    "comfy.sd:load_diffusion_model_state_dict": networks.load_core_model,
    "comfy.sd:load_text_encoder_state_dicts": networks.load_core_encoders,
    "torch.hub:download_url_to_file": downloads.download_url_to_file,
    "urllib.request:OpenerDirector.open": downloads.urllib_open,
    "requests.adapters:HTTPAdapter.send": downloads.requests_send,
    "huggingface_hub.file_download:hf_hub_download": hub_downloads.hf_hub_download,
    "huggingface_hub.file_download:try_to_load_from_cache": hub_downloads.try_to_load_from_cache,
    "huggingface_hub._snapshot_download:snapshot_download": hub_downloads.snapshot_download,
    "folder_paths:get_filename_list": lists.get_filename_list,
    "folder_paths:get_full_path": lists.get_full_path,
}
LISTING = ("os.listdir", "os.scandir")
WRITING = ("open", "os.rename", "os.link", "os.symlink", "shutil.copyfile", "os.mkdir")
DATA_ERRORS = {"RuntimeError", "LookupError", "ValueError", "AssertionError"}


class Allowed:
    for_node = False


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in LISTING:
        lists.on_listing(arguments[0])
    elif Allowed.for_node and Journal.calling and event in WRITING:
        placing.watch_writes(event, arguments)


def on_enter(graph: Any, node_id: str) -> None:
    hub_downloads.Library.restore()
    if uses.Uses.prompt_id != Journal.prompt_id:
        Skipping.is_off, Skipping.is_off_next, Skipping.has_happened = Skipping.is_off_next, False, False
    uses.enter(graph, node_id)
    allowed = settings.current()
    Allowed.for_node = bool(allowed)
    # The guard would stop a question that comes before the download.
    if allowed and allowed.is_for_cases and "huggingface_hub.constants" in sys.modules:
        hub_downloads.Library.go_offline()


def on_failure(chain: list[dict[str, Any]]) -> None:
    """Smoke repeats the case if it may now end otherwise."""
    may_be_skipping = Skipping.has_happened and any(DATA_ERRORS & set(each["classes"]) for each in chain)
    if may_be_skipping:
        Journal.record("raised_while_cut")
    if (allowed := settings.current()) and allowed.is_for_cases:
        Skipping.is_off_next = may_be_skipping
        absent = [path for each in chain for path in each.get("absent_paths", ())]
        if placing.supply_absent(absent) or may_be_skipping:
            Journal.record("worth_repeating")


def install() -> None:
    for target, wrapper in WRAPPERS.items():
        wrapping.wrap(target, wrapper)
    wrapping.replace("safetensors:safe_open", readers.safe_open_class)
    register_module_parameter_registration_hook(networks.on_new_parameter)
    sys.addaudithook(audit)
    Journal.on_enter, Journal.on_failure = on_enter, on_failure
