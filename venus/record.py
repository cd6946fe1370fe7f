from typing import Any

from pydantic import BaseModel, ConfigDict

from venus.text import STORED


class Record(BaseModel):
    """An immutable, validated value: the base of all that the engine hands out."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    def stored(self) -> dict[str, Any]:
        """JSON data that `model_validate` reads back whole, phrases included."""
        return self.model_dump(mode="json", context=STORED)
