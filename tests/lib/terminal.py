"""usage: terminal.py LINE... -- COMMAND...

Runs the command on a terminal of its own, types a line at each of the debugger's prompts, and prints all that
was shown. A line "wait N" takes that many seconds first, and "^C" is that key. The status is the command's.
"""

import os
import pty
import select
import sys
import time

lines, command = sys.argv[1 : sys.argv.index("--")], sys.argv[sys.argv.index("--") + 1 :]
child, terminal = pty.fork()
if not child:
    os.execvp(command[0], command)
shown, answered, deadline = b"", 0, time.monotonic() + 240
while select.select([terminal], [], [], max(0, deadline - time.monotonic()))[0]:
    try:
        shown += os.read(terminal, 65536)
    except OSError:
        break
    if shown.count(b"(Pdb) ") > answered and lines:
        answered += 1
        if lines[0].startswith("wait "):
            time.sleep(float(lines.pop(0).split()[1]))
        line = lines.pop(0)
        os.write(terminal, b"\x03" if line == "^C" else line.encode() + b"\n")
os.close(terminal)
sys.stdout.buffer.write(shown.replace(b"\r\n", b"\n"))
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) % 256)
