from .nodes import Tone

NODE_CLASS_MAPPINGS = {"Tone": Tone}
