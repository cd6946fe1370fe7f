"""For maintainers: writes vision.onnx, SigLIP2's vision tower as an ONNX graph.

    python -m venus.jurors.builtin.graph

The weights are inputs of the graph, not part of it. So it is small enough to ship, and the
runtime reads the weights where they are mapped instead of keeping a copy.
"""

from pathlib import Path
from typing import Any

from onnx import NodeProto, TensorProto, helper

from venus.jurors.builtin.weights import LAYERS, PATCH, SIDE, WIDTH, shapes

HEADS = 12
SHIPPED = Path(__file__).with_name("vision.onnx")


def vision_tower() -> bytes:
    """Takes `patches` and the weights by name; gives one embedding, not yet of length 1."""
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

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def ints(self, *values: int) -> str:
        return self.op("Constant", value_ints=values)

    def third(self, name: str, index: int) -> str:
        return self.op("Slice", name, self.ints(index * WIDTH), self.ints((index + 1) * WIDTH))

    def linear(self, x: str, name: str) -> str:
        return self.op("Gemm", x, f"{name}.weight", f"{name}.bias", transB=1)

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
        inputs = {"patches": ((SIDE // PATCH) ** 2, 3 * PATCH * PATCH), **shapes()}
        graph = helper.make_graph(
            self.nodes,
            "siglip2_vision",
            [helper.make_tensor_value_info(n, TensorProto.FLOAT, s) for n, s in inputs.items()],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, (1, WIDTH))],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
        return bytes(model.SerializeToString())


if __name__ == "__main__":
    SHIPPED.write_bytes(vision_tower())
