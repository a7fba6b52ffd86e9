"""ct's pack inside the server. It has no nodes, and prestartup_script.py sets it to work.

observing reports what ComfyUI's own API cannot show, and decides nothing.
lines notes which of the pack's lines run.
guarding stops what a pack would do outside the run.
stand_ins loads ComfyUI's models without weights, and own_weights those that a pack loads by itself.
simulated_gpu makes torch believe in a CUDA card.
outlines reads and writes files of weights without their numbers.
"""

NODE_CLASS_MAPPINGS: dict[str, type] = {}
