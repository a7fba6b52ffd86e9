"""/home/me/models"""

import sys

sys.path.insert(0, here)  # finds sys-path
sys.path += [here]  # finds sys-path
folders = list(sys.path)  # spares sys-path

models = "/home/me/models"  # finds abs-paths
models = r"D:\models\a.ckpt"  # finds abs-paths
route = "/pack/models"  # spares abs-paths
fonts = "/usr/share/fonts", "C:\\Windows\\Fonts"  # spares abs-paths
widget = {"placeholder": "C:/insert/path/here"}  # spares abs-paths
widget = {"default": "X://insert/path/"}  # spares abs-paths


def habits(ops):
    with torch.autocast("cuda"):  # finds autocast
        nn.Conv2d(1, 1, 1)  # finds raw-layer
    with torch.cuda.amp.autocast(enabled=False):  # spares autocast
        isinstance(ops.Linear(1, 1), nn.Linear)  # spares raw-layer
    torch.cuda.empty_cache()  # finds empty-cache
    mm.soft_empty_cache()  # spares empty-cache
