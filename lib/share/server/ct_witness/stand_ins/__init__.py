"""Models without weights: what ComfyUI's loaders return for a stub file. hooks.py sets it to work."""
