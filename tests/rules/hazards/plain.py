def load(model, device):
    model.to(device)  # finds unmanaged-model
    model.to("cpu")  # spares unmanaged-model
