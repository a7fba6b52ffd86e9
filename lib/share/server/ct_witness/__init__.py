"""ct's pack inside the server. It has no nodes, and prestartup_script.py sets it to work.

observing reports what ComfyUI's own API cannot show, and decides nothing.
guarding stops what a pack would do outside the run.
stand_ins loads models that have no weights.
"""

NODE_CLASS_MAPPINGS: dict[str, type] = {}
