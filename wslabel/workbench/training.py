"""Start, watch and cancel training. It has a process of its own, so the page stays quick."""

import subprocess
import sys
import threading
from contextlib import suppress

import orjson

from wslabel.errors import WslabelError
from wslabel.workbench.settings import Settings
from wslabel.workbench.store import Json

_SECONDS_TO_LEAVE = 3


class Training:
    """`status` has a `state`: idle, running, finished, failed or cancelled."""

    def __init__(self, settings: Settings) -> None:
        self.status: Json = {"state": "idle", "notices": []}
        self._settings = settings
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def start(self, learn_from_gold: bool) -> None:
        with self._lock:
            if self.status["state"] == "running":
                raise WslabelError("Training is already under way. Wait for it, or cancel it.")
            # -P keeps the working folder's files from being imported in place of libraries.
            command = [sys.executable, "-P", "-m", "wslabel.workbench.job"]
            self._process = subprocess.Popen(
                [*command, self._settings.to_json(), str(learn_from_gold)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is the server's to handle
            )
            self.status = {"state": "running", "stage": "Running the rules", "notices": []}
            threading.Thread(target=self._follow, args=[self._process], daemon=True).start()

    def cancel(self) -> None:
        """The previous model, if there is one, stays."""
        with self._lock:
            if (process := self._process) is None or self.status["state"] != "running":
                return
            self._process, self.status = None, {"state": "cancelled", "notices": []}
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_LEAVE)
            process.kill()

    def _follow(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdout is not None
        with process:
            for line in process.stdout:
                self._note(process, orjson.loads(line))
        error = "Training stopped unexpectedly, perhaps for lack of memory. Try again."
        self._note(process, {"state": "failed", "error": error})

    def _note(self, process: "subprocess.Popen[bytes]", event: Json) -> None:
        with self._lock:
            if process is not self._process or self.status["state"] != "running":
                return
            notices = self.status["notices"]
            if "notice" in event:
                self.status = self.status | {"notices": [*notices, event["notice"]]}
            else:
                self.status = {"state": "running", "notices": notices} | event
