import importlib.util
import sys


def test_never_called():
    spec = importlib.util.spec_from_file_location("laws", "__init__.py")
    pack = sys.modules["laws"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(pack)
    assert pack.never_called() == 1
