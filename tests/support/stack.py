"""Runs a call where the stack is as small as Spirula promises to manage with."""

import gc
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

SMALL_STACK = 512 * 1024


def on_small_stack(function, *arguments, **keywords):
    """The call must leave the recursion limit and the collector as they were."""
    settings = sys.getrecursionlimit(), gc.isenabled()
    usual = threading.stack_size(SMALL_STACK)
    try:
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(function, *arguments, **keywords).result()
    finally:
        threading.stack_size(usual)
        assert (sys.getrecursionlimit(), gc.isenabled()) == settings
