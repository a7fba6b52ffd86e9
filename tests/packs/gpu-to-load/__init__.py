"""It lists the cards as it loads, and works on the first."""

import torch

CARDS = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
FIRST = CARDS[0]


class InvertOnCard:
    RETURN_TYPES, FUNCTION, CATEGORY = ("IMAGE",), "run", "gpu"

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"image": ("IMAGE",), "card": (CARDS,)}}

    def run(self, image, card):
        return ((1 - image.to(card)).cpu(),)


NODE_CLASS_MAPPINGS = {"InvertOnCard": InvertOnCard}
