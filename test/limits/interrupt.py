"""interrupt.py SIGNAL group|parent COMMAND...: signals culint while a worker reads the
pipe `blocking.h`. Fails unless culint ends by that signal, and every worker with it."""

import os
import select
import signal
import subprocess
import sys

PATIENCE = 120


def main(name: str, whom: str, command: list[str]) -> None:
    sent = signal.Signals[name]
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    # Each worker inherits one end, so the other comes to its end with the last of them.
    watched, inherited = os.pipe()
    culint = subprocess.Popen(command, pass_fds=[inherited], start_new_session=True)
    os.close(inherited)
    signal.alarm(PATIENCE)
    with open("blocking.h", "w"):
        signal.alarm(0)
        (os.killpg if whom == "group" else os.kill)(culint.pid, sent)
        if not select.select([watched], [], [], PATIENCE)[0]:
            os.killpg(culint.pid, signal.SIGKILL)
            sys.exit("a process is left")
    if culint.wait() != -sent:
        sys.exit(f"culint ended with status {culint.returncode}")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3:])
