"""Probe pack: nodes that each misbehave in one known way. See EXPECT.tsv.

Several nodes end the server or its worker thread on purpose. Load this pack
only into a throwaway ComfyUI.
"""

from .probes import NODE_CLASS_MAPPINGS

__all__ = ["NODE_CLASS_MAPPINGS"]
