# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy", "torch", "transformers"]
# ///
"""For maintainers: rebuilds prompts.npz from prompts.toml, so that users need no text model.

uv run venus/jurors/builtin/embed_prompts.py [FOLDER_WITH_THE_MODEL]
"""

import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

MODEL = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
HERE = Path(__file__).parent


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def main(source: str = MODEL) -> None:
    import torch  # type: ignore[import-not-found]
    import transformers  # type: ignore[import-not-found]

    prompts = sorted(set(strings_in(tomllib.loads((HERE / "prompts.toml").read_text("utf-8")))))
    tokenizer = transformers.AutoTokenizer.from_pretrained(source, revision=REVISION)
    tower = transformers.AutoModel.from_pretrained(source, revision=REVISION).text_model
    # The model was trained on lower case, padded to 64 tokens, with no mask.
    tokens = tokenizer([p.lower() for p in prompts], padding="max_length", max_length=64)
    with torch.no_grad():
        batches = torch.tensor(tokens["input_ids"]).split(32)
        vectors = torch.cat([tower(input_ids=batch).pooler_output for batch in batches])
    unit = torch.nn.functional.normalize(vectors).half().numpy()
    np.savez_compressed(HERE / "prompts.npz", names=prompts, vectors=unit)


if __name__ == "__main__":
    main(*sys.argv[1:])
