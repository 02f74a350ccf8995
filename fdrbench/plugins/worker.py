"""A process that holds one plugin, so that a crash or a hang ends it and not the harness.

It is a plain subprocess, because Dask's workers may not start `multiprocessing` children, and a timer
stops it, because signals reach only the main thread.
"""

import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import weakref
from contextlib import suppress
from typing import IO, Any

import cloudpickle
import psutil

from fdrbench.core.errors import FdrbenchError, PluginError
from fdrbench.core.garbage import collect_less

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Worker:
    """A copy of `plugin` in its own process. Its children and its private temporary folder end with it."""

    def __init__(self, plugin: object, label: str) -> None:
        self._label = label
        folder = tempfile.mkdtemp(prefix="fdrbench-")
        self._process = subprocess.Popen(
            [sys.executable, "-u", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder),
            start_new_session=True,
        )
        self.stop = weakref.finalize(self, _stop, self._process, folder)
        self._ask(plugin, None)

    def call(self, method: str, *arguments: object, time_limit: float | None = None) -> Any:
        """Call a method of the plugin. Any failure stops the worker."""
        return self._ask((method, arguments), time_limit)

    def _ask(self, request: object, time_limit: float | None) -> Any:
        process, expired = self._process, threading.Event()
        assert process.stdin and process.stdout

        def expire() -> None:
            expired.set()
            _kill(process.pid)

        timer = threading.Timer(min(time_limit or threading.TIMEOUT_MAX, threading.TIMEOUT_MAX), expire)
        try:
            _send(request, process.stdin)
            timer.start()
            answer, error = pickle.loads(pickle.load(process.stdout))
        except EOFError, OSError, pickle.UnpicklingError:  # A broken pipe is EINVAL on Windows.
            self.stop()
            raise PluginError(
                f"{self._label} ran past the time limit of {time_limit:g} s; raise the limit, or give it less to do."
                if expired.is_set()
                else f"{self._label} crashed (exit status {process.returncode}); check that it has enough memory."
            ) from None
        except BaseException:
            self.stop()
            raise
        finally:
            timer.cancel()
        if error is not None:
            self.stop()
            raise error
        return answer


def serve() -> None:
    """The worker's side: the first request is the plugin, and the rest are calls of its methods."""
    collect_less()
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What the plugin reads or prints must not mix with the requests and answers.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests, os.environ["TMPDIR"]), daemon=True).start()
    plugin = None
    while True:
        try:
            request, answer = pickle.loads(requests.get()), None
            if plugin is None:
                plugin = request
            else:
                answer = getattr(plugin, request[0])(*request[1])
            _send((answer, None), outgoing)
        except (FdrbenchError, MemoryError) as error:
            _send((None, error), outgoing)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            # Not every exception can be pickled, so a plain one of the same name crosses instead.
            _send((None, type(type(error).__name__, (Exception,), {})(str(error))), outgoing)


def _listen(incoming: IO[bytes], requests: queue.SimpleQueue[bytes], folder: str) -> None:
    """Queue the requests. If the harness is killed they end, and the worker clears up after itself."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(incoming))
    shutil.rmtree(folder, ignore_errors=True)
    _kill(os.getpid())


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(cloudpickle.dumps(message), pipe)
    pipe.flush()


def _kill(worker: int) -> None:
    with suppress(OSError, psutil.Error):
        if sys.platform == "win32":
            for process in (*psutil.Process(worker).children(recursive=True), psutil.Process(worker)):
                process.kill()
        else:
            os.killpg(worker, signal.SIGKILL)


def _stop(process: subprocess.Popen[bytes], folder: str) -> None:
    # Leaving the `with` closes the pipes and waits for the process.
    with suppress(OSError), process:
        _kill(process.pid)
    shutil.rmtree(folder, ignore_errors=True)
