"""The witness: a pack with no nodes that reports what ComfyUI's own API cannot show.

It states facts and decides nothing. prestartup_script.py sets it to work.
"""

NODE_CLASS_MAPPINGS: dict[str, type] = {}
