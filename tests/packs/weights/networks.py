import torch


def small(width=16):
    return torch.nn.Sequential(
        torch.nn.Conv2d(3, width, 3, padding=1),
        torch.nn.BatchNorm2d(width),
        torch.nn.ReLU(),
        torch.nn.Conv2d(width, 3, 3, padding=1),
    )


def other():
    return torch.nn.ModuleDict({"head": torch.nn.Conv2d(3, 3, 1)})


class Block(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.up, self.down = torch.nn.Linear(width, 4 * width), torch.nn.Linear(4 * width, width)
        torch.nn.init.trunc_normal_(self.up.weight, std=0.02)
        torch.nn.init.xavier_uniform_(self.down.weight)

    def forward(self, tokens, notes=None):
        if notes is not None:
            notes.append(len(tokens))
        return tokens + self.down(self.up(tokens).relu())


class Large(torch.nn.Module):
    """Three billion weights."""

    def __init__(self, width=4096):
        super().__init__()
        self.first, self.last = torch.nn.Linear(3, width), torch.nn.Linear(width, 3)
        self.blocks = torch.nn.ModuleList(Block(width) for _ in range(24))

    def forward(self, image, notes=None):
        tokens = self.first(image[:, :3].mean((2, 3)))
        for block in self.blocks:
            tokens = block(tokens, notes)
        return image[:, :3] + self.last(tokens)[..., None, None]


def applied(network, image, *more):
    return (network.eval()(image[..., :3].movedim(-1, 1), *more).float().sigmoid().movedim(1, -1),)


def loaded(state, network=None):
    network = network or small()
    network.load_state_dict(state)
    return network.eval()
