import nodes
import pytest


def test_own_nodes_module():
    assert nodes.Tone().run()[0]["sample_rate"] == 44100


def test_comfyui_and_requirements(pytestconfig):
    import comfy.model_management
    import humanize

    assert comfy.model_management.get_torch_device().type == "cpu"
    assert humanize.ordinal(2) == "2nd"
    assert pytestconfig.getini("addopts") == ["--strict-markers"]


# The next two are meant to fail and to be skipped.
def test_wrong():
    pitch = 440
    assert pitch == 441


@pytest.mark.skip(reason="not written yet")
def test_later():
    raise NotImplementedError
