"""The nodes of the pack in a folder, as JSON on stdout."""

import gc
import json
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parent))
    from ct_reader.nodes import describe_pack
    from ct_reader.statements import Reader

    gc.disable()  # the syntax trees all stay, and walking them again would double the time
    print(json.dumps(describe_pack(Reader(Path(sys.argv[1])))))
    gc.freeze()  # or Python walks them as it exits
