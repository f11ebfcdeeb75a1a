"""Puts a DeclarativeMemory behind pyactr's retrieval buffer. pyactr, under the GPL, is optional."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from episodica.errors import InputError, requiring
from episodica.memory.declarative import DeclarativeMemory

with requiring("pyactr"):
    from pyactr import ACTRModel, chunks, declarative, utilities


def attach(model: ACTRModel, memory: DeclarativeMemory, buffer: str = "retrieval") -> None:
    """Let a memory answer a pyactr model's retrieval requests by meaning.

    Slots that hold words which the memory knows are matched by meaning, under the memory's activation, noise,
    threshold and latency. Other slots are matched as pyactr matches them, and a request with no known word is
    left to pyactr. The chunks that are retrieved are the model's own.

    Parameters
    ----------
    model : ACTRModel
        The pyactr model, which is changed in place.
    memory : DeclarativeMemory
        The memory.
    buffer : str, default 'retrieval'
        The name of the model's retrieval buffer.
    """
    if buffer not in model.retrievals:
        raise InputError(f"The model has no retrieval buffer {buffer!r}, only {', '.join(model.retrievals)}.")
    model.retrievals[buffer].retrieve = _ByMeaning(model.retrievals[buffer], memory)


def literal(text: str) -> Any:
    """Wrap text as a slot's value, so that pyactr reads no `=` or `~` in it as syntax."""
    return utilities.VarvalClass(values=text, variables=None, negvalues=(), negvariables=())


class _ByMeaning:
    """Stands in for a buffer's `retrieve` method, which returns the chunk and the seconds taken."""

    def __init__(self, buffer: declarative.DecMemBuffer, memory: DeclarativeMemory) -> None:
        self.buffer, self.memory = buffer, memory

    def __call__(
        self,
        time: float,
        wanted: chunks.Chunk,
        variables: Mapping[str, Any] | None,
        buffers: Mapping[str, Any],
        extra_tests: Mapping[str, Any],
        model_parameters: Mapping[str, Any],
    ) -> tuple[chunks.Chunk | None, float]:
        buffer, memory = self.buffer, self.memory
        request = {
            slot: utilities.check_bound_vars(variables or {}, value, negative_impossible=False)
            for slot, value in wanted.removeunused()
        }
        cues = {slot: value.values for slot, value in request.items() if memory.knows(value.values)}
        if not cues:
            own = type(buffer).retrieve
            return own(buffer, time, wanted, variables, buffers, extra_tests, model_parameters)

        symbols = request | {slot: request[slot]._replace(values=None) for slot in cues}
        pattern = chunks.Chunk(wanted.typename, **symbols)
        parameters = {**model_parameters, **buffer.model_parameters}
        activation = cache(memory.activation)  # many chunks hold the same words
        found = {}
        for chunk in filter(lambda chunk: self._passes(chunk, extra_tests), buffer.dm):
            words: list[Any] = [getattr(getattr(chunk, slot, None), "values", None) for slot in cues]
            if all(map(memory.knows, words)) and (cost := _penalty(pattern, chunk, parameters)) is not None:
                found[chunk] = activation(*zip(cues.values(), words, strict=True)) + cost

        chosen, buffer.activation, latency = memory.choose(list(found), list(found.values()))
        if buffer.finst:
            buffer.recent.append(chosen)
            while len(buffer.recent) > buffer.finst:
                buffer.recent.popleft()
        return chosen, latency

    def _passes(self, chunk: chunks.Chunk, extra_tests: Mapping[str, Any]) -> bool:
        if not self.buffer.finst or "recently_retrieved" not in extra_tests:
            return True
        return (chunk in self.buffer.recent) == (str(extra_tests["recently_retrieved"]) != "False")


def _penalty(pattern: chunks.Chunk, chunk: chunks.Chunk, parameters: Mapping[str, Any]) -> float | None:
    """Return what pyactr's own matching adds to a chunk's activation, or None if it rules the chunk out."""
    if parameters["subsymbolic"] and parameters["partial_matching"]:
        return pattern.match(chunk, partialmatching=True, mismatch_penalty=parameters["mismatch_penalty"])
    return 0.0 if pattern <= chunk else None
