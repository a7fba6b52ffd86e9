"""x.cuda() and print("✓") in a docstring."""

import flash_attn  # finds cuda-package-import
import torch  # spares cuda-package-import
from flash_attn.ops import norm  # finds cuda-package-import

from .vendor import used

try:
    import flash_attn  # spares cuda-package-import
except ImportError:
    pass


def output(name):
    print("done ✓")  # finds non-cp1252
    logger.info(f"{name} → out")  # finds non-cp1252
    print("{} \u2713".format(name))  # finds non-cp1252
    print("café — 5 € \u2014")  # spares non-cp1252
    print(name.replace("→", "->"), name == "✓", table["✓"])  # spares non-cp1252
    print("✓", file=report)  # spares non-cp1252
    print(r"C:\users \u2713")  # spares non-cp1252
    print("a ✓".replace("✓", "v"))  # spares non-cp1252
    label = "✓"  # spares non-cp1252
    try:
        print("✓")  # spares non-cp1252
    except UnicodeEncodeError:
        print("ok")


def unguarded(x):
    x.cuda()  # finds cuda-device
    x.to("cuda:0")  # finds cuda-device
    x.to(device=torch.device("cuda"))  # finds cuda-device
    torch.zeros(1, device="cuda")  # finds cuda-device
    try:
        x.cuda()  # finds cuda-device
    except KeyError:
        pass
    try:
        x.cuda()  # finds cuda-device
    except Exception:
        raise


def wrongly_guarded(x, timestamps):
    if timestamps:
        x.cuda()  # finds cuda-device
    if x.device.type == "cpu":
        x.cuda()  # finds cuda-device
    if not torch.cuda.is_available():
        x.cuda()  # finds cuda-device
    else:
        x.cuda()  # spares cuda-device


def guarded(x, y, device):
    ready = torch.cuda.is_available()
    if ready and y:
        x.cuda()  # spares cuda-device
    # x.cuda() in a comment  # spares cuda-device
    if torch.cuda.is_available():
        x.cuda()  # spares cuda-device
    if device.type == "cpu":
        pass
    else:
        x.cuda()  # spares cuda-device
    if self.training:
        x.cuda()  # spares cuda-device
    x = x.cuda() if HAS_GPU else x  # spares cuda-device
    y.is_cuda and x.cuda()  # spares cuda-device
    x.to("cuda" if torch.cuda.is_available() else "cpu")  # spares cuda-device
    x.to(device), x.cuda(y.device)  # spares cuda-device
    x.cuda(devices[0])  # spares cuda-device
    with torch.cuda.device(y.device):
        torch.empty(1, device="cuda")  # spares cuda-device
    try:
        x.cuda()  # spares cuda-device
    except RuntimeError:
        pass


def leaves_early(x):
    x.cuda()  # finds cuda-device
    if not torch.cuda.is_available():
        return x
    for part in x:
        part.cuda()  # spares cuda-device


def asserts(x):
    assert torch.cuda.is_available()
    x.cuda()  # spares cuda-device


def habits(path):
    with torch.autocast("cuda"):  # spares autocast
        nn.Conv2d(1, 1, 1)  # spares raw-layer
    torch.load(path)  # spares torch-load
    torch.cuda.empty_cache()  # spares empty-cache


def never_called(x):
    print("done ✓")  # spares non-cp1252
    x.cuda()  # spares cuda-device


STEPS = [output, unguarded, wrongly_guarded, guarded, leaves_early, asserts, habits]

if __name__ == "__main__":
    from .vendor import train

    model.cuda()  # spares cuda-device


from . import asserting, reading
