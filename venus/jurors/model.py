"""A language model in a juror's seat."""

import asyncio
import time
from collections.abc import AsyncGenerator, Collection
from contextlib import aclosing
from typing import cast

from venus.case import Case
from venus.jurors.base import Attempt
from venus.jurors.gate import place_at
from venus.jurors.questions import question_for, with_tools
from venus.jurors.reading import InvalidReply, read_partial, read_reply, split_thought
from venus.jurors.request import request_for
from venus.pace import Pace
from venus.providers import Chunk, ModelFault, Provider, Request, Thought
from venus.statements import Look
from venus.tasks import S, Task
from venus.text import Phrase
from venus.usage import Usage

PARTIAL_INTERVAL = 0.1
MAX_REPLY_CHARACTERS = 200_000

_reports = Pace(rounds_a_second=200)


class ModelJuror:
    def __init__(self, provider: Provider) -> None:
        self.provider = provider

    @property
    def name(self) -> str:
        return self.provider.model

    async def answer(self, task: Task[S], case: Case, attempt: Attempt) -> S:
        question = with_tools(question_for(task, case), task, case)
        request = await request_for(question, task.looks, case, attempt.faults)
        targets = case.targets(question.genre) if question.genre else []
        reply = await self.call(request, attempt, targets)
        try:
            statement = question.read(read_reply(reply, question.shape))
        except InvalidReply as error:
            message = Phrase(
                "The reply of {model} was not in the form that was asked for ({problem}). "
                "If this keeps happening, choose a more capable model.",
                model=self.name,
                problem=str(error),
            )
            raise ModelFault("invalid", message) from error
        if isinstance(statement, Look):
            picture = case.pictures[statement.photo]
            sight = await case.tools.use(statement.tool, picture, statement.region)
            statement = statement.model_copy(update={"region": sight.region, "result": sight.text})
        return cast(S, statement)

    async def call(self, request: Request, attempt: Attempt, targets: Collection[str] = ()) -> str:
        """The whole reply, less any `<think>` block."""
        await self.provider.warm()
        reply = _Reply(attempt, targets)
        loop = asyncio.get_running_loop()
        async with place_at(self.provider):
            attempt.usage = Usage(calls=1)
            stream = cast(AsyncGenerator[Chunk], self.provider.stream(request))
            try:
                async with asyncio.timeout(self.provider.timeout) as idle, aclosing(stream):
                    with _reports.shared():
                        async for chunk in stream:
                            # Not for each token: a new timer costs more than reading one does.
                            if (due := loop.time() + self.provider.timeout) > (idle.when() or 0):
                                idle.reschedule(due + self.provider.timeout / 100)
                            reply.add(chunk)
            except TimeoutError as error:
                message = Phrase(
                    "{model} sent nothing for {seconds:g} seconds. If it is only slow, raise the "
                    "call timeout.",
                    model=self.name,
                    seconds=self.provider.timeout,
                )
                raise ModelFault("timeout", message) from error
        if not (text := reply.report()).strip():
            raise ModelFault("empty", Phrase("{model} sent an empty reply.", model=self.name))
        return text


class _Reply:
    """Gathers a stream, and reports on it each time a score is whole or a moment has passed."""

    def __init__(self, attempt: Attempt, targets: Collection[str]) -> None:
        self.attempt = attempt
        self.targets = targets
        self.text = ""
        self.thought = ""
        self.shown: tuple[dict[str, float], str] = ({}, "")
        self.shown_at = 0.0

    def add(self, chunk: Chunk) -> None:
        match chunk:
            case Usage():
                self.attempt.usage = chunk
            case Thought():
                self.attempt.on_reasoning(chunk.text)
            case str():
                self.text += chunk
                if len(self.text) > MAX_REPLY_CHARACTERS:
                    raise ModelFault("cut_off", Phrase("The model's reply ran on without end."))
                usual = 0 if "]" in chunk or "}" in chunk else PARTIAL_INTERVAL
                crowded = _reports.pause if _reports.pause > PARTIAL_INTERVAL else 0
                if time.monotonic() - self.shown_at >= max(usual, crowded):
                    self.report()

    def report(self) -> str:
        self.shown_at = time.monotonic()
        thought, answer = split_thought(self.text)
        if len(thought) > len(self.thought):
            self.attempt.on_reasoning(thought[len(self.thought) :])
            self.thought = thought
        partial = read_partial(answer, self.targets)
        if any(partial) and partial != self.shown:
            self.shown = partial
            self.attempt.on_partial(*partial)
        return answer
