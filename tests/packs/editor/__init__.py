"""Nodes whose scripts have one defect or one healthy oddity each. EXPECT.tsv has the findings."""

NODE_CLASS_MAPPINGS = {}
WEB_DIRECTORY = "web"
MARGIN = ("INT", {"default": 8, "min": 0, "max": 64})
TEXT = ("STRING", {"default": "a cat"})


def nodes(names, **required):
    def run(self, **inputs):
        return {"ui": {"text": [str(inputs.get("text"))]}, "result": ()}

    for name in names.split():
        members = {
            "INPUT_TYPES": classmethod(lambda cls: {"required": required}),
            "RETURN_TYPES": (),
            "run": run,
        }
        NODE_CLASS_MAPPINGS[name] = type(
            name, (), members | {"FUNCTION": "run", "CATEGORY": "editor", "OUTPUT_NODE": True}
        )


nodes("ResultThrows SecondThrows ShowsText Collects ParsesText", text=TEXT)
nodes("Resets SendsOther Restores Rejects LaterRejects AddThrows Migrates ChangeThrows", margin=MARGIN)
nodes(
    "DrawThrows CopyThrows RemoveThrows SubgraphThrows LaterThrows VueThrows Refuses Offline", margin=MARGIN
)
nodes("CutsText", text=("STRING", {"default": "a very " * 12 + "long tail"}))
nodes("Shifted", margin=MARGIN, border=MARGIN)
nodes("ResetsLinked ReadsLink", image=("IMAGE",), margin=MARGIN)
nodes("Painted", on=("BOOLEAN", {"default": True}))
nodes("NoModels", model=([],))
