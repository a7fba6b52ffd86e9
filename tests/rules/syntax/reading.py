import json
import os
from pathlib import Path

HERE = os.path.dirname(os.path.abspath(__file__))
DATA = Path(__file__).parent / "data"

open(os.path.join(HERE, "data", "styles.json"))  # finds default-encoding
open(f"{HERE}/data/styles.json", "r")  # finds default-encoding
(DATA / "styles.json").read_text()  # finds default-encoding
(DATA / "styles.json").open()  # finds default-encoding
open(DATA / "styles.json", encoding="utf-8")  # spares default-encoding
open(DATA / "styles.json", "rb")  # spares default-encoding
open(DATA / "styles.json", "w")  # spares default-encoding
open(DATA / "plain.json")  # spares default-encoding
(DATA / "styles.json").read_text("utf-8")  # spares default-encoding
open(os.path.join(os.path.dirname(HERE), "data", "styles.json"))  # spares default-encoding

for name in os.listdir(DATA):
    if name.endswith(".json"):
        open(os.path.join(DATA, name))  # finds default-encoding
for text in DATA.glob("*.txt"):
    text.read_text()  # spares default-encoding


def load(path):
    return json.load(open(path))  # finds default-encoding


def load_users(folder):
    path = os.path.join(folder, "data", "styles.json")
    return open(path)  # spares default-encoding


class Styles:
    def __init__(self):
        self.path = HERE + "/data/styles.json"
        load(self.path)


if __name__ == "__main__":
    open(DATA / "styles.json")  # spares default-encoding
