"""Writes three models with the safetensors library, and their mean in exact arithmetic.

Needs safetensors, numpy and ml_dtypes. Run it in this folder.
"""

from fractions import Fraction

import ml_dtypes
import numpy as np
from safetensors.numpy import save_file

FLOATS = {"f64": np.float64, "f32": np.float32, "f16": np.float16, "bf16": ml_dtypes.bfloat16}
random = np.random.default_rng(1)


def model(index: int) -> dict[str, np.ndarray]:
    tensors = {
        name: (random.normal(size=(4, 25)) * 10.0 ** random.integers(-6, 4, size=25)).astype(dtype)
        for name, dtype in FLOATS.items()
    }
    # The sum of these would overflow float16.
    tensors["large"] = np.full(3, 60000 + 1000 * index, np.float16)
    tensors["scalar"] = np.array(index, np.float32)
    tensors["empty"] = np.zeros((0, 2), np.float32)
    tensors["count"] = np.array([index + 7], np.int64)
    tensors["mask"] = np.array([index == 0, False, True])
    return tensors


def nearest(exact: Fraction, dtype: np.dtype) -> float:
    """Rounds once, to the nearest and then to even, which converting through float64 may not."""
    bits = np.dtype(f"u{dtype.itemsize}")
    guess = int(np.array(abs(float(exact))).astype(dtype).view(bits))

    def value(pattern: int) -> float:
        return float(np.array(pattern, bits).view(dtype))

    best = min(range(max(guess - 1, 0), guess + 2), key=lambda p: (abs(Fraction(value(p)) - abs(exact)), p % 2))
    return value(best) if exact >= 0 else -value(best)


def mean(tensors: list[np.ndarray]) -> np.ndarray:
    first = tensors[0]
    if first.dtype.kind in "ib":
        return first
    exact = [
        sum(map(Fraction, map(float, column))) / len(tensors)
        for column in zip(*(t.flat for t in tensors), strict=False)
    ]
    return np.array([nearest(value, first.dtype) for value in exact]).astype(first.dtype).reshape(first.shape)


models = [model(index) for index in range(3)]
for index, tensors in enumerate(models):
    save_file(tensors, f"model{index}.safetensors", {"format": "pt"})
names = sorted(models[0])
save_file({name: models[0][name] for name in names[:4]}, "model0-00001-of-00002.safetensors", {"format": "pt"})
save_file({name: models[0][name] for name in names[4:]}, "model0-00002-of-00002.safetensors", {"format": "pt"})
save_file({name: mean([m[name] for m in models]) for name in names}, "mean.safetensors")
