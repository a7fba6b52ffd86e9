"""The ways in which stand-ins give up. This much can be imported where the rest cannot."""


class StandInUnfit(Exception):
    """ct's fault, whichever node meets it."""


class TooMuchWork(Exception):
    """Its words say what is needed."""


UNFIT: list[str] = []  # why they could not be installed
