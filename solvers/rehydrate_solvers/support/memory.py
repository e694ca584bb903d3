"""How much memory this process uses, and how much more it could have."""

import psutil

RESERVE = 200_000_000  # bytes that are left for whatever comes next


def used() -> int:
    return int(psutil.Process().memory_info().rss)


def room() -> int:
    """The bytes that are free, within any `ulimit -v` or `ulimit -d`."""
    process = psutil.Process()
    free, taken = [psutil.virtual_memory().available], process.memory_info()
    if psutil.LINUX:
        for kind, size in ((psutil.RLIMIT_AS, taken.vms), (psutil.RLIMIT_DATA, taken.data)):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                free.append(limit - size)
    return int(min(free)) - RESERVE
