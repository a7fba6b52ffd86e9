def convert():
    for tensor in tqdm(tensors):  # spares uncancellable-loop
        pass


if __name__ == "__main__":
    convert()
