"""Where `spirula build` does its work: on this machine's cores, or on a Dask cluster."""

import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from spirula.api.files import refusal
from spirula.build.worker import VersionMismatchError, check_identity, compiler_identity

_PATIENCE_SECONDS = 30


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def local_processes(jobs: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor  # A build with nothing to do needs none.

    return ProcessPoolExecutor(jobs, initializer=_follow_parent)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it when it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after_parent, daemon=True).start()


def _exit_after_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise refusal("", "--scheduler needs Dask: install Spirula's 'cluster' extra") from None
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise refusal(address, f"cannot reach the scheduler: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
            # Each batch checks this again, for workers that join later.
            for worker, identity in client.run(compiler_identity, on_error="return").items():
                found = identity if isinstance(identity, str) else f"none ({identity})"
                check_identity(compiler_identity(), found, f"the worker {worker}")
            yield client.get_executor(pure=False)
        except (VersionMismatchError, TimeoutError, distributed.KilledWorker) as error:
            raise refusal(address, str(error)) from None
