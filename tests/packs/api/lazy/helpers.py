def used(value):
    return value, shade  # noqa: F821  # undefined-name warning


def unused():
    return tint  # noqa: F821
