"""Writing a network as ONNX with 8-bit weights and activations, and checking the file against torch."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnxruntime import quantization

CALIBRATION_SHARDS, CALIBRATION_BATCHES = 8, 32  # of the examples that set the ranges
AS_THEY_ARE = {"scale": np.array(1, np.float32), "zero_point": np.array(0, np.uint8)}  # for pixels


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, batches: Sequence[np.ndarray]) -> None:
        self._batches = iter(batches)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"pixels": batch} for batch in self._batches), None)


def as_bytes(pixels: torch.Tensor, channels: int = 3) -> np.ndarray:
    """Pictures (n, height, width, 3) as the written networks take them."""
    return torch.nn.functional.pad(pixels, (0, channels - 3)).round().byte().contiguous().cpu().numpy()


def export(model: torch.nn.Module, batches: Sequence[np.ndarray], path: Path) -> None:
    """`batches` of 8-bit pictures set the range of each activation. The first is kept back for the check."""
    model = model.cpu().to(memory_format=torch.contiguous_format).eval()
    with tempfile.TemporaryDirectory() as folder:
        exact, rounded = Path(folder, "exact.onnx"), Path(folder, "rounded.onnx")
        with torch.no_grad():
            wanted = model(torch.from_numpy(batches[0])).numpy()
        is_grid = wanted.ndim == 4
        torch.onnx.export(
            model,
            (torch.from_numpy(batches[1][:2]),),
            exact,
            input_names=["pixels"],
            output_names=["answer"],
            dynamic_axes={
                "pixels": dict(enumerate(["n", "height", "width"] if is_grid else ["n"])),
                "answer": dict(enumerate(["n", "rows", "columns"] if is_grid else ["n"])),
            },
            opset_version=17,
            dynamo=False,
        )
        np.testing.assert_allclose(_answer(exact, batches[0]), wanted, rtol=1e-3, atol=1e-2)
        quantization.quantize_static(
            exact,
            rounded,
            _Examples(batches[1:]),
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize", "Concat"],
            nodes_to_exclude=_exact_nodes(onnx.load(exact).graph),
            per_channel=True,
            reduce_range=True,  # 8-bit weights overflow on processors that have AVX2 but not VNNI
            activation_type=quantization.QuantType.QUInt8,
            extra_options={
                "CalibMovingAverage": True,
                "CalibMovingAverageConstant": 0.1,
                "TensorQuantOverrides": {"/Cast_output_0": [AS_THEY_ARE]} if is_grid else {},
            },
        )
        if is_grid:
            onnx.save(_taking_bytes(onnx.load(rounded)), rounded)
        error = np.std(_answer(rounded, batches[0]) - wanted) / np.std(wanted)
        print(f"{path.name}: rounding to 8 bits changes the answers by {error:.1%}", flush=True)
        path.write_bytes(rounded.read_bytes())


def _taking_bytes(model: onnx.ModelProto) -> onnx.ModelProto:
    """The pixels are 8 bits already. Turning them into floats and back would take a tenth of the finder's time."""
    cast, rounding = (
        next(node for node in model.graph.node if node.op_type == op) for op in ("Cast", "QuantizeLinear")
    )
    assert rounding.input[0] == cast.output[0]
    rounding.CopyFrom(onnx.helper.make_node("Identity", cast.input, rounding.output))
    model.graph.node.remove(cast)
    return model


def _exact_nodes(graph: onnx.GraphProto) -> list[str]:
    """The levelling of a crop, and the last layers with all that follows them, need more than 8 bits."""
    first = next(number for number, node in enumerate(graph.node) if node.op_type == "Conv")
    exact = [node.name for node in graph.node[:first]]
    answers: set[str] = set()
    for node in graph.node:
        if node.name.startswith("/last") or answers.intersection(node.input):
            answers.update(node.output)
            exact.append(node.name)
    return exact


def _answer(path: Path, pixels: np.ndarray) -> np.ndarray:
    return onnxruntime.InferenceSession(path).run(None, {"pixels": pixels})[0]
