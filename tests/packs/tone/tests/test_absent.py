import no_such_module


def test_absent():
    assert no_such_module
