"""One adapter for each model protocol. An SDK is imported when its provider first makes a call."""

from venus.providers.base import Chunk, Effort, Jpeg, ModelFault, Provider, Request, Thought

__all__ = ["Chunk", "Effort", "Jpeg", "ModelFault", "Provider", "Request", "Thought"]
