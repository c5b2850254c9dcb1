"""Writing a network as ONNX, and checking the file against torch."""

from pathlib import Path

import numpy as np
import onnxruntime
import torch


def export_checked(
    model: torch.nn.Module, example: torch.Tensor, other: torch.Tensor, free_axes: dict[int, str], path: Path
) -> None:
    """`other` differs from `example` along the free axes, so a size frozen into the file is caught."""
    partial = path.with_suffix(".partial")
    torch.onnx.export(
        model,
        (example,),
        partial,
        input_names=["pixels"],
        output_names=["answer"],
        dynamic_axes={"pixels": free_axes, "answer": dict(enumerate("abc"[: model(example).ndim]))},
        opset_version=17,
        dynamo=False,
    )
    (answer,) = onnxruntime.InferenceSession(partial).run(None, {"pixels": other.numpy()})
    np.testing.assert_allclose(answer, model(other).detach().numpy(), rtol=1e-3, atol=1e-2)
    partial.replace(path)
