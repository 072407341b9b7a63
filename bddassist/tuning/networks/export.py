"""Writes a network as ONNX with 8-bit weights."""

import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic


def export(
    network: torch.nn.Module,
    inputs: dict[str, torch.Tensor],
    outputs: list[str],
    folder: Path,
    *,
    finely: bool = False,
) -> None:
    axes = {name: {i: f"{name}{i}" for i in range(tensor.dim())} for name, tensor in inputs.items()}
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        whole = Path(scratch) / "model.onnx"
        torch.onnx.export(
            network.float().eval(),
            tuple(inputs.values()),
            whole,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
        # Signed weights are the quickest, but processors without VNNI overflow on their eighth bit.
        kind = QuantType.QUInt8 if finely else QuantType.QInt8
        quantize_dynamic(
            whole, folder / "model.onnx", per_channel=True, reduce_range=not finely, weight_type=kind
        )
