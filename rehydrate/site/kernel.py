"""A kernel that cannot outlive its publisher. This file is run by its path, never imported.

Its standard input is a pipe that only the publisher holds open. When that closes, however the
publisher ended, a watcher kills the kernel and all that it started. ipykernel's own watch is a
thread, which a compiled loop holds up, and it leaves the kernel's children running.
"""

import os
import signal
import sys


def leave_a_watcher() -> None:
    if sys.platform == "win32" or os.getpgrp() != os.getpid():
        return  # there is no group of processes that is the kernel's alone
    if os.fork() == 0:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        os.read(0, 1)
        os.killpg(0, signal.SIGKILL)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)


if __name__ == "__main__":
    leave_a_watcher()
    from ipykernel.kernelapp import IPKernelApp

    IPKernelApp.launch_instance()
