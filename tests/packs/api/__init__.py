"""Each line that the api level must report ends in its rule. It must report no other."""

import comfy.ldm.flux.model as flux
import comfy.model_patcher

from . import faults, healthy

STOCK = flux.Flux.forward_orig


def forward_orig(self, img, img_ids, txt, txt_ids, timesteps, y, guidance=None, control=None, **options):
    return STOCK(self, img, img_ids, txt, txt_ids, timesteps, y, guidance, control, **options)


def process_img(self, x):
    return STOCK_PROCESS(self, x)


STOCK_PROCESS = flux.Flux.process_img
flux.Flux.forward_orig = forward_orig
flux.Flux.process_img = process_img  # replacement-misfit error


class Patcher(comfy.model_patcher.ModelPatcher):
    def patch_weight_to_device(self, key, device_to=None):  # replacement-misfit warning
        return super().patch_weight_to_device(key, device_to)

    def load(self, *args, **kwargs):
        return super().load(*args, **kwargs)


NODE_CLASS_MAPPINGS = {node.__name__: node for node in healthy.Node.__subclasses__()}
NODE_DISPLAY_NAME_MAPPINGS = {
    "Branches": faults.Branches.__name__,
    "Forgotten": "A node that was never added",  # unmapped-node warning
}
