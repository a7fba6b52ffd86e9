import nodes

NODE_CLASS_MAPPINGS = {"RegAlias": nodes.EmptyImage}
