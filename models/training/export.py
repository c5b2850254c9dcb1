"""Exporting a network with Ultralytics, rounding it to 8 bits, and checking the file against torch.

Ultralytics' own rounding leaves sums and joins in floats, and gives weights that overflow on processors without VNNI.
"""

import tempfile
from collections.abc import Sequence
from copy import deepcopy
from enum import Enum
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import TensorProto, helper
from onnxruntime import quantization
from ultralytics.engine.exporter import Exporter

from .. import crops, places
from .networks import Network

CHANNELS_FIRST, CHANNELS_LAST = (0, 3, 1, 2), (0, 2, 3, 1)
BYTES = {"scale": np.array(1 / 255, np.float32), "zero_point": np.array(0, np.uint8)}  # of an input from 0 to 1


class Pixels(Enum):
    """How a written network takes its input, and the shape of that."""

    PICTURE = ("n", "height", "width", 4)  # bytes, of which the fourth is ignored; torch takes three, from 0 to 1
    CROPS = ("n", crops.HEIGHT, crops.WIDTH, 3)  # bytes
    VIEWS = ("n", places.SIDE, places.SIDE, 3)  # bytes
    PLANES = ("n", 6, "height", "width")  # floats, as torch takes them


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, batches: Sequence[np.ndarray]) -> None:
        self._batches = iter(batches)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(({"images": batch} for batch in self._batches), None)


def export(network: Network, examples: Sequence[torch.Tensor], path: Path, pixels: Pixels) -> None:
    """`examples` of its input set the range of each activation. The first is kept back for the check."""
    network, batches = deepcopy(network), [batch.cpu().contiguous() for batch in examples]
    if pixels == Pixels.PICTURE:  # ONNX Runtime's quick 8-bit convolution needs a multiple of four channels
        first = network.model[0].conv
        first.weight.data, first.in_channels, network.yaml["channels"] = _with_fourth_channel(first.weight.data), 4, 4
        batches = [_with_fourth_channel(batch) for batch in batches]
    with torch.no_grad():
        wanted = network(batches[0]).numpy()
    probe, *rest = (batch.numpy() for batch in batches)
    with tempfile.TemporaryDirectory() as folder:
        network.pt_path, rounded = str(Path(folder, "exact.pt")), Path(folder, "rounded.onnx")
        settings = {"format": "onnx", "imgsz": list(probe.shape[2:]), "dynamic": True, "simplify": False, "opset": 17}
        exact = Exporter(overrides=settings | {"batch": 2})(network)
        np.testing.assert_allclose(_answer(onnx.load(exact), probe), wanted, rtol=1e-3, atol=1e-2)
        quantization.quantize_static(
            exact,
            rounded,
            _Examples(rest),
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize", "Concat"],
            nodes_to_exclude=_exact_nodes(onnx.load(exact).graph),
            per_channel=True,
            reduce_range=True,  # 8-bit weights overflow on processors that have AVX2 but not VNNI
            activation_type=quantization.QuantType.QUInt8,
            extra_options={
                "CalibMovingAverage": True,
                "CalibMovingAverageConstant": 0.1,
                "TensorQuantOverrides": {"images": [BYTES]} if pixels == Pixels.PICTURE else {},
            },
        )
        model = _taking(pixels, onnx.load(rounded))
    if pixels != Pixels.PLANES:
        probe = (probe * (255 if pixels == Pixels.PICTURE else 1)).round().astype(np.uint8).transpose(CHANNELS_LAST)
    error = np.std(_answer(model, probe) - wanted) / np.std(wanted)
    print(f"{path.name}: rounding to 8 bits changes the answers by {error:.1%}", flush=True)
    onnx.save(model, path)


def _with_fourth_channel(planes: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.pad(planes, (0, 0, 0, 0, 0, 1))


def _taking(pixels: Pixels, model: onnx.ModelProto) -> onnx.ModelProto:
    """Let the model take its input as the reader holds it, which saves a tenth of the finder's time."""
    graph = model.graph
    if pixels == Pixels.PICTURE:
        rounding = next(node for node in graph.node if "images" in node.input)
        rounding.CopyFrom(helper.make_node("Transpose", ["pixels"], rounding.output, perm=CHANNELS_FIRST))
    elif pixels != Pixels.PLANES:
        graph.node.insert(0, helper.make_node("Transpose", ["floats"], ["images"], perm=CHANNELS_FIRST))
        graph.node.insert(0, helper.make_node("Cast", ["pixels"], ["floats"], to=TensorProto.FLOAT))
    else:
        graph.node.insert(0, helper.make_node("Identity", ["pixels"], ["images"]))
    kind = TensorProto.FLOAT if pixels == Pixels.PLANES else TensorProto.UINT8
    graph.input[0].CopyFrom(helper.make_tensor_value_info("pixels", kind, pixels.value))
    del model.metadata_props[:]  # they describe the input that was replaced
    return model


def _exact_nodes(graph: onnx.GraphProto) -> list[str]:
    """The levelling of the input, and the last layer with all that follows it, need more than 8 bits."""
    first, *_, last = (number for number, node in enumerate(graph.node) if node.op_type == "Conv")
    return [node.name for node in (*graph.node[:first], *graph.node[last:])]


def _answer(model: onnx.ModelProto, pixels: np.ndarray) -> np.ndarray:
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return session.run(None, {model.graph.input[0].name: pixels})[0]
