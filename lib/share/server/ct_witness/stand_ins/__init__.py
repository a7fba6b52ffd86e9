"""Models without weights: what ComfyUI's loaders return for a stub file. loaders.py sets it to work."""
