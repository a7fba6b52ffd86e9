"""Nodes that are each for one family of models, and tell it in different ways."""

import torch


class Patch:
    CATEGORY = "families"
    FUNCTION = "run"
    RETURN_TYPES = ("MODEL",)

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"model": ("MODEL",)}}

    def run(self, model):
        model = model.clone()
        model.set_model_sampler_post_cfg_function(lambda step: step["denoised"] * 0.9)
        return (model,)


class MagicWand(Patch):
    pass


class AsInExample(Patch):
    pass


class MiniMaxSoften(Patch):
    pass


class MiniMaxEncodeSound(Patch):
    RETURN_TYPES = ("LATENT",)

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"sound": ("AUDIO",), "vae": ("VAE",)}}

    def run(self, sound, vae):
        return ({"samples": vae.encode(sound["waveform"].expand(-1, 2, -1).movedim(1, -1))},)


class CountStyleLayers(Patch):
    RETURN_TYPES = ("INT",)

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"style": ("STYLE_MODEL",)}}

    def run(self, style):
        return (len(list(style.model.modules())),)


class ACEStepSoften(Patch):
    pass


class Hunyuan3DSoften(Patch):
    pass


class KolorsSoften(Patch):
    pass


class CountRefiners(Patch):
    def run(self, model):
        network = model.get_model_object("diffusion_model")
        assert len(network.noise_refiner) == 2
        return super().run(model)


class KleinEcho(Patch):
    """It acts only on a reference picture, and remembers the first one for ever."""

    def run(self, model):
        first = []

        def echo(attention, options):
            if not options.get("reference_image_num_tokens"):
                return attention
            first.append(attention)
            return torch.lerp(attention, attention.flip(1), min(len(first) / 200, 1))

        model = model.clone()
        model.set_model_attn1_output_patch(echo)
        return (model,)


NODE_CLASS_MAPPINGS = {node.__name__: node for node in Patch.__subclasses__()}
