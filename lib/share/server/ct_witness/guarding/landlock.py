"""Has the kernel enforce the rules that ct-serve made. They bind native code and child processes too."""

import ctypes
import os
import threading

PR_SET_NO_NEW_PRIVS = 38
LANDLOCK_RESTRICT_SELF = 446
ALL_THREADS = 8  # LANDLOCK_RESTRICT_SELF_TSYNC, since Linux 7.0


class Landlock:
    rules = -1
    free_threads: set[int | None] = set()


def restrict(flags: int) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    libc.prctl(PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    if libc.syscall(*map(ctypes.c_long, (LANDLOCK_RESTRICT_SELF, Landlock.rules, flags))):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def restrict_this_thread() -> None:
    """An older kernel restricts only the thread that asks, and those that it starts."""
    if threading.get_ident() in Landlock.free_threads:
        Landlock.free_threads.remove(threading.get_ident())
        restrict(0)


def enforce(rules: int) -> bool:
    """False when each of the other threads has yet to call restrict_this_thread."""
    Landlock.rules = rules
    try:
        restrict(ALL_THREADS)
    except OSError:
        Landlock.free_threads = {thread.ident for thread in threading.enumerate()}
        restrict_this_thread()
        return False
    return True
