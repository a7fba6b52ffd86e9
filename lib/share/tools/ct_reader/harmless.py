"""Code outside the pack that is known to leave its arguments alone."""

import builtins

BUILTINS = set(dir(builtins)) - {"eval", "exec", "map", "filter", "setattr", "delattr", "vars"}
MODULES = {"copy", "inspect", "json", "logging", "os", "pathlib", "pprint", "re", "typing", "warnings"}
MODULES |= {"comfy_api", "folder_paths", "numpy", "torch"}
# Of whatever object: a logger, a stream, a string, or ComfyUI's io under another name.
METHODS = {"debug", "info", "warning", "warn", "error", "exception", "critical", "success", "log"}
METHODS |= {"print", "cprint", "write", "format", "join", "Schema", "Input", "Output"}
FUNCTIONS = {"itertools.chain", "types.MappingProxyType", "collections.Counter", "tqdm.tqdm"}


def only_reads(name: str) -> bool:
    """The name is dotted, and begins with a dot if its owner is not known."""
    parts = name.split(".")
    return name in BUILTINS or name in FUNCTIONS or parts[0] in MODULES or parts[-1] in METHODS
