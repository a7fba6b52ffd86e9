import torch


def convert(x):
    assert torch.cuda.is_available()
    return x.cuda()  # spares cuda-device


EARLY = torch.ones(1).cuda()  # finds cuda-device
assert torch.cuda.is_available()
LATE = torch.ones(1).cuda()  # spares cuda-device
