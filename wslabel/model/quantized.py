"""The tagger with 8-bit weights, on ONNX Runtime. It needs neither torch nor transformers."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from llvmlite.binding import get_host_cpu_features
from numpy.typing import NDArray
from tokenizers import Tokenizer

from wslabel.model.batching import padded
from wslabel.model.saved import QUANTIZED_FILE, explained
from wslabel.model.tagging import Tagging
from wslabel.model.windows import Window, Windower

SETTINGS_KEY = "wslabel"  # in the ONNX file's metadata

onnxruntime.disable_telemetry_events()


class QuantizedTagger(Tagging):
    batch_subwords = 512

    def __init__(self, folder: Path) -> None:
        with explained(folder):
            # As torch does, and Dask's workers rely on. 0 is a thread per core.
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)
            # Signed weights are twice as fast with VNNI, but overflow on an x86 CPU without it.
            if not any(map(get_host_cpu_features().get, ("avx512vnni", "avxvnni"))):
                options.add_session_config_entry("session.x64quantprecision", "1")
            self._session = onnxruntime.InferenceSession(
                folder / QUANTIZED_FILE, options, providers=["CPUExecutionProvider"]
            )
            settings = json.loads(self._session.get_modelmeta().custom_metadata_map[SETTINGS_KEY])
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        windower = Windower(tokenizer, settings["length"], settings["padding"])
        super().__init__(dict(enumerate(settings["tags"])), windower)

    def probabilities(self, batch: Sequence[Window]) -> NDArray[np.float32]:
        inputs, firsts = padded(batch, self.windower.padding)
        return self._session.run(None, inputs)[0][firsts]
