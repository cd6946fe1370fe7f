"""For maintainers: writes vision.onnx, SigLIP2's vision tower as an ONNX graph.

    python -m venus.jurors.builtin.graph

The graph only names its weights, so it is small enough to ship.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from venus.jurors.builtin.compact import BLOCK, is_rounded, rotation
from venus.jurors.builtin.weights import LAYERS, PATCH, SIDE, WIDTH, shapes

HEADS = 12
TOKENS = (SIDE // PATCH) ** 2
SHIPPED = Path(__file__).with_name("vision.onnx")
_RUNTIME = "com.microsoft"


def vision_tower() -> bytes:
    """Takes `patches`; gives one embedding, not yet of length 1."""
    graph = _Graph()
    x = graph.linear("patches", "embeddings.patch_embedding")
    x = graph.op("Add", x, "embeddings.position_embedding.weight")
    for index in range(LAYERS):
        layer = f"encoder.layers.{index}"
        normed = graph.norm(x, f"{layer}.layer_norm1")
        q, k, v = (graph.linear(normed, f"{layer}.self_attn.{part}_proj") for part in "qkv")
        x = graph.op("Add", x, graph.linear(graph.attend(q, k, v), f"{layer}.self_attn.out_proj"))
        x = graph.op("Add", x, graph.mlp(graph.norm(x, f"{layer}.layer_norm2"), layer))
    x = graph.norm(x, "post_layernorm")

    q, k, v = (
        graph.op(
            "Gemm",
            source,
            graph.third("head.attention.in_proj_weight", index),
            graph.third("head.attention.in_proj_bias", index),
            transB=1,
        )
        for index, source in enumerate(["head.probe", x, x])
    )
    x = graph.linear(graph.attend(q, k, v), "head.attention.out_proj")
    return graph.finish(graph.op("Add", x, graph.mlp(graph.norm(x, "head.layernorm"), "head")))


class _Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.rounded = cache(self._rounded)
        self.rotation = self.constant(rotation())
        self.unit = self.constant(np.float32(1 / 127))
        self.zero = self.constant(np.uint8(128))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, value: Any) -> str:
        return self.op("Constant", value=numpy_helper.from_array(np.asarray(value)))

    def ints(self, *values: int) -> str:
        return self.op("Constant", value_ints=values)

    def third(self, name: str, index: int) -> str:
        return self.op("Slice", name, self.ints(index * WIDTH), self.ints((index + 1) * WIDTH))

    def linear(self, x: str, name: str) -> str:
        weight, bias = f"{name}.weight", f"{name}.bias"
        if not is_rounded(weight, shapes()[weight]):
            return self.op("Gemm", x, weight, bias, transB=1)
        whole, reach = self.rounded(x)
        operands = whole, weight, self.unit, f"{weight}.step", self.zero
        product = self.op("MatMulIntegerToFloat", *operands, domain=_RUNTIME)
        return self.op("Add", self.op("Mul", product, reach), bias)

    def _rounded(self, x: str) -> tuple[str, str]:
        """Each token in bytes, and its largest value. One scale for all would suit few of them."""
        blocks = self.op("MatMul", self.op("Reshape", x, self.ints(-1, BLOCK)), self.rotation)
        turned = self.op("Reshape", blocks, self.ints(TOKENS, -1))
        reach = self.op("ReduceMax", self.op("Abs", turned), self.ints(1))
        return self.op("QuantizeLinear", self.op("Div", turned, reach), self.unit, self.zero), reach

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, f"{name}.weight", f"{name}.bias", epsilon=1e-6)

    def mlp(self, x: str, name: str) -> str:
        hidden = self.op("Gelu", self.linear(x, f"{name}.mlp.fc1"), approximate="tanh")
        return self.linear(hidden, f"{name}.mlp.fc2")

    def attend(self, q: str, k: str, v: str) -> str:
        def by_head(x: str, *order: int) -> str:
            split = self.op("Reshape", x, self.ints(-1, HEADS, WIDTH // HEADS))
            return self.op("Transpose", split, perm=order)

        scaled = self.op("Mul", q, self.op("Constant", value_float=(WIDTH // HEADS) ** -0.5))
        shares = self.op(
            "Softmax", self.op("MatMul", by_head(scaled, 1, 0, 2), by_head(k, 1, 2, 0))
        )
        mixed = self.op("Transpose", self.op("MatMul", shares, by_head(v, 1, 0, 2)), perm=(1, 0, 2))
        return self.op("Reshape", mixed, self.ints(-1, WIDTH))

    def finish(self, output: str) -> bytes:
        patches = (TOKENS, 3 * PATCH * PATCH)
        graph = helper.make_graph(
            self.nodes,
            "siglip2_vision",
            [helper.make_tensor_value_info("patches", TensorProto.FLOAT, patches)],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, (1, WIDTH))],
            list(_weights()),
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return bytes(model.SerializeToString())


def _weights() -> Iterator[TensorProto]:
    def named(name: str, kind: int, shape: tuple[int, ...]) -> TensorProto:
        tensor = TensorProto(name=name, data_type=kind, dims=shape)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="given when loading")
        return tensor

    for name, shape in shapes().items():
        if is_rounded(name, shape):
            yield named(name, TensorProto.INT8, shape[::-1])
            yield named(f"{name}.step", TensorProto.FLOAT, shape[:1])
        else:
            yield named(name, TensorProto.FLOAT, shape)


if __name__ == "__main__":
    SHIPPED.write_bytes(vision_tower())
