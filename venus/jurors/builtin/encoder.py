"""From a picture to its SigLIP2 embedding."""

from importlib.resources import files

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image

from venus.jurors.builtin.compact import Tensors
from venus.jurors.builtin.weights import PATCH, SIDE


class Encoder:
    def __init__(self, tensors: Tensors) -> None:
        options = onnxruntime.SessionOptions()
        # Idle threads would otherwise spin, and take the cores from decoding the next photo.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # The session makes its own copy, laid out for this processor.
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in tensors.values()]
        options.add_external_initializers(list(tensors), values)
        graph = (files(__package__) / "vision.onnx").read_bytes()
        self._session = onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"]
        )

    def embed(self, image: Image.Image) -> NDArray[np.float32]:
        square = image.convert("RGB").resize((SIDE, SIDE), Image.Resampling.BILINEAR)
        pixels = np.asarray(square, dtype=np.float32) / 127.5 - 1
        count = SIDE // PATCH
        patches = pixels.reshape(count, PATCH, count, PATCH, 3).transpose(0, 2, 4, 1, 3)
        inputs = {"patches": patches.reshape(count**2, -1)}
        embedding: NDArray[np.float32] = self._session.run(None, inputs)[0][0]
        return embedding / np.linalg.norm(embedding)
