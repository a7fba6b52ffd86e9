"""compare.py CARD FAKE SIMULATED: sums up files of outcomes.py, and lists what could give a false alarm.

FakeTensorMode lets some kernels pass that a card refuses, so it counts only where the card agrees.
"""

import collections
import json
import sys

HARMFUL = ("refused here only", "on another device")


def load(path):
    with open(path, encoding="utf-8") as lines:
        return {each["trial"]: each for each in map(json.loads, lines)}


def relation(reference, simulated):
    if "raised" in reference:
        return "alike" if "raised" in simulated else "refused there only"
    if "raised" in simulated:
        return "refused here only" if simulated["fault"] else "beyond the simulation"
    if [device for device, _ in reference["gave"]] != [device for device, _ in simulated["gave"]]:
        return "on another device"
    return "alike" if reference["gave"] == simulated["gave"] else "of another dtype"


def compare(name, reference, simulated):
    kinds = {trial: relation(reference[trial], simulated[trial]) for trial in reference if trial in simulated}
    for kind, count in sorted(collections.Counter(kinds.values()).items()):
        print(f"# {name}: {count} {kind}")
    for trial in sorted(trial for trial in kinds if kinds[trial] in HARMFUL):
        print(f"{name}: {kinds[trial]}: {trial}")


card, fake, simulated = map(load, sys.argv[1:])
compare("card", card, simulated)
upheld = {
    trial: each for trial, each in fake.items() if "raised" in each or "gave" in card.get(trial, {"gave"})
}
compare("fake", upheld, simulated)
