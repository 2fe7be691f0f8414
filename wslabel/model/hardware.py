"""Where the encoder runs, in what precision, and from what random state."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


def best_device() -> torch.device:
    """The GPU where there is one."""
    if torch.cuda.is_available():
        return torch.device("cuda", torch.cuda.current_device())
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def fast_precision(device: torch.device) -> torch.autocast:
    """A context that computes in bfloat16 if the hardware has it, and else in float32."""
    native = _has_bfloat16(device)
    return torch.autocast(device.type if native else "cpu", torch.bfloat16, enabled=native)


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Dropout and new weights draw on torch's global state, so lend it and then put it back."""
    gpus = [] if device.type == "cpu" else [device]
    with torch.random.fork_rng(gpus, device_type=device.type if gpus else "cuda"):
        torch.default_generator.manual_seed(seed)
        if gpus:
            getattr(torch, device.type).manual_seed(seed)
        yield


def _has_bfloat16(device: torch.device) -> bool:
    # torch emulates bfloat16 on any hardware, which is slower than float32.
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type != "cpu" or torch.backends.cpu.get_cpu_capability() != "AVX512":
        return False
    return bool(torch.cpu._is_avx512_bf16_supported())
