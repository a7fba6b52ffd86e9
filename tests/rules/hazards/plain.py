def load(model, device):
    model.to(device)  # finds unmanaged-model
    model.to("cpu")  # spares unmanaged-model


def loads(path):
    torch.load(path)  # finds torch-load
    torch.load(path, weights_only=True)  # spares torch-load
    torch.load(path)  # ct: ignore[autocast, torch-load]
    # ct: ignore[torch-load]
    torch.load(path)
    torch.load(path)  # finds torch-load
    torch.load(path)  # ct: ignore[autocast] # finds torch-load
