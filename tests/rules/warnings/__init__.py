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
