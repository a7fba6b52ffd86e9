def run(ctx):
    assert "OddHealthy" in ctx.registered_nodes and "OddHealthy" in ctx.api.get_object_info()
    assert ctx.node_dir.parent == ctx.paths.custom_nodes_dir
    entry = ctx.api.execute_workflow(
        {"1": {"class_type": "PreviewAny", "inputs": {"source": "from the hook"}}}
    )
    ctx.log(entry["outputs"]["1"]["text"][0])
