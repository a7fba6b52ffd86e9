"""Nodes that hold a stand-in to what the real model would show a pack."""

import comfy.model_management
import torch


class Node:
    CATEGORY = "stand-ins"
    FUNCTION = "run"

    @classmethod
    def INPUT_TYPES(cls):
        options = {"INT": {"max": 99999}}
        return {"required": {name: (kind, options.get(kind, {})) for name, kind in cls.INPUTS.items()}}


class ProbeModel(Node):
    """Scales every attention's result, and fails the sampling unless it has seen the given width."""

    INPUTS = {"model": "MODEL", "blocks": "STRING", "depth": "INT", "width": "INT", "scale": "FLOAT"}
    RETURN_TYPES = ("MODEL",)

    def run(self, model, blocks, depth, width, scale):
        found = len(model.get_model_object(f"diffusion_model.{blocks}"))
        assert found == depth, f"{found} {blocks}"
        widths = set()

        def attention(real, q, *args, **kwargs):
            widths.add(q.shape[-1] * (q.shape[1] if q.ndim == 4 else 1))
            return real(q, *args, **kwargs) * scale

        def after_step(step):
            assert width in widths, f"attention ran at the widths {widths}"
            assert step["denoised"].abs().max() < 30, "the prediction is out of a latent's range"
            return step["denoised"]

        model = model.clone()
        model.model_options["transformer_options"]["optimized_attention_override"] = attention
        model.set_model_sampler_post_cfg_function(after_step)
        return (model,)


class OwnSampler(Node):
    """Calls the network itself."""

    INPUTS = {"model": "MODEL", "positive": "CONDITIONING", "latent_image": "LATENT"}
    RETURN_TYPES = ("LATENT",)

    def run(self, model, positive, latent_image):
        comfy.model_management.load_models_gpu([model])
        network, x = model.model.diffusion_model, torch.randn_like(latent_image["samples"])
        x = x.to(model.load_device, model.model_dtype())
        assert network.forward.__func__ is type(network).forward and network.forward.__self__ is network
        for time in torch.linspace(1, 0.1, 4):
            x -= network.forward(x, time[None].to(x), positive[0][0].to(x), ref_latents=[x], y=None) / 4
        return ({"samples": x.float().cpu()},)


class ProbeVision(Node):
    INPUTS = {"seen": "CLIP_VISION_OUTPUT", "tokens": "INT", "width": "INT"}
    RETURN_TYPES = ("CLIP_VISION_OUTPUT",)

    def run(self, seen, tokens, width):
        states = seen.penultimate_hidden_states
        assert states.shape[1:] == (tokens, width), states.shape
        assert 0.1 < states.std() < 100, states.std()
        return (seen,)


class ProbePicture(Node):
    INPUTS = {"image": "IMAGE", "frames": "INT", "width": "INT", "height": "INT"}
    RETURN_TYPES = ("IMAGE",)

    def run(self, image, frames, width, height):
        assert image.shape == (frames, height, width, 3), image.shape
        last = image[-1]
        assert last.std((0, 1)).min() > 0.02, "the picture is flat"
        assert ((last > 0) & (last < 1)).float().mean() > 0.7, "the picture is out of range"
        return (image[-1:],)


class ProbeSound(Node):
    INPUTS = {"audio": "AUDIO", "seconds": "FLOAT"}
    RETURN_TYPES = ("AUDIO",)

    def run(self, audio, seconds):
        wave = audio["waveform"]
        assert wave.shape[:2] == (1, 2), wave.shape
        assert abs(wave.shape[2] / audio["sample_rate"] - seconds) < 0.15, wave.shape
        assert 0.01 < wave.std() < 0.5 and wave.abs().max() <= 1, "the sound is silent or out of range"
        return (audio,)


class ProbeDifference(Node):
    """Bounds the mean difference of two pictures, in levels of 255."""

    INPUTS = {"image": "IMAGE", "other": "IMAGE", "least": "FLOAT", "most": "FLOAT"}
    RETURN_TYPES = ("IMAGE",)

    def run(self, image, other, least, most):
        difference = float((image - other).abs().mean()) * 255
        assert least <= difference <= most, f"they differ by {difference}"
        return (image,)


class ProbeRings(Node):
    INPUTS = {"width": "INT", "height": "INT"}
    RETURN_TYPES = ("IMAGE", "MASK")

    def run(self, width, height):
        radius = torch.hypot(torch.linspace(-1, 1, height)[:, None], torch.linspace(-1, 1, width))
        rings = torch.stack([0.5 + 0.3 * torch.sin(radius * rate) for rate in (5, 7, 9)], dim=-1)
        return rings[None], (radius < 0.4).float()[None]


NODE_CLASS_MAPPINGS = {node.__name__: node for node in Node.__subclasses__()}
