"""Run rules that are Python functions, and load them from a file."""

import re
import sys
import traceback
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from operator import index
from pathlib import Path
from types import ModuleType
from typing import Any

from wslabel.corpus import Shard
from wslabel.corpus.pipeline import PIPELINE_LAYERS, MissingPipeline, add_layers
from wslabel.document import Document, Edge, Offsets, Token, Tokens
from wslabel.errors import WslabelError
from wslabel.formats import read_text
from wslabel.rules.rule import ARG, BatchRule, FunctionRule, Rule

_RULE_FILE = "__wslabel_rule_file__"  # marks the module of one


def document_for_rules(shard: Shard, number: int) -> Document:
    """With tokens whose layers are computed when first read, and without gold."""
    document = shard.tokenized(number)
    assert document.tokens is not None
    first, end = shard.document_starts[number : number + 2].tolist()
    starts, ends = document.tokens.starts, document.tokens.ends
    layers = _LazyLayers(shard, first, end)
    tokens = Tokens(document.text, starts, ends, layers, _LazyEdges(layers))
    return replace(document, tokens=tokens, spans=None, relations=[], context=[])


def call(rule: FunctionRule, document: Document) -> list[Offsets]:
    with _blamed(rule, f"on document {document.id!r}"):
        results = rule.function(document) or ()
        single = isinstance(results, Token | re.Match) or _is_pair(results)
        results = [results] if single else list(results)
    try:
        spans = [_offsets(result) for result in results if result is not None and result != []]
    except (TypeError, ValueError, AttributeError):
        raise WslabelError(
            f"{rule.title} gave something other than a span on document {document.id!r}. "
            "Yield (start, end) in characters, a token, a list of tokens, or an `re` match."
        ) from None
    for start, end in spans:
        if not 0 <= start <= end <= len(document.text):
            raise WslabelError(
                f"{rule.title} gave the span ({start}, {end}) on document {document.id!r}, which "
                f"has {len(document.text)} characters. Count characters, with the end exclusive."
            )
    return spans


def call_batch(rule: BatchRule, shard: Shard) -> dict[Hashable, list[tuple[int, int, int]]]:
    """What the rule's finder gives for all its rules, by their keys."""
    found: dict[Hashable, list[tuple[int, int, int]]] = {}
    with _blamed(rule, "(or a rule that runs with it did)"):
        for number, start, end, key in rule.function(shard) if shard.token_count else ():
            found.setdefault(key, []).append((number, start, end))
    return found


def load_python_rules(path: Path) -> list[Rule]:
    """Run the file, and take the rules that it leaves at its top level."""
    from wslabel.rules.ruleset import Rules  # which runs its functions with this module

    source = read_text(path)
    if any(
        frame.f_globals.get(_RULE_FILE) == path.resolve() for frame, _ in traceback.walk_stack(None)
    ):
        raise WslabelError(f"{path} loads the rules of which it is a part. Move it out of there.")
    module = ModuleType(f"_wslabel_rules_{path.stem}")
    vars(module).update({"__file__": str(path), _RULE_FILE: path.resolve()})
    sys.modules[module.__name__] = module  # dataclasses look their module up
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise WslabelError(
            f"{path}{_line(error, str(path))}: {type(error).__name__}: {error}. Mend the file, "
            "or move it away if it holds no rules."
        ) from error
    finally:
        del sys.modules[module.__name__]  # so that its functions travel to workers by value
    groups = (value if type(value) in (list, Rules) else [value] for value in vars(module).values())
    rules = dict.fromkeys(value for group in groups for value in group if isinstance(value, Rule))
    return [replace(rule, file=path) if isinstance(rule, FunctionRule) else rule for rule in rules]


@contextmanager
def _blamed(rule: FunctionRule, where: str) -> Iterator[None]:
    try:
        yield
    except MissingPipeline as error:
        raise WslabelError(f"{rule.title} reads a layer of the tokens, but {error}") from None
    except Exception as error:
        if isinstance(error, WslabelError) and isinstance(rule, BatchRule):
            raise WslabelError(f"{rule.title}: {error}") from error
        # The exception's own message may quote the document, so only its type is shown.
        code = getattr(rule.function, "__code__", None)
        file = code.co_filename if code else str(rule.file)
        raise WslabelError(
            f"{rule.title} raised {type(error).__name__}{_line(error, file)} {where}. "
            "Mend the function; in Python, the traceback shows more."
        ) from error


def _line(error: BaseException, filename: object) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == filename]
    return f" at line {lines[-1]}" if lines else ""


def _is_pair(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and hasattr(value[0], "__index__")


def _offsets(result: Any) -> Offsets:
    if isinstance(result, re.Match):
        start, end = result.span(ARG if ARG in result.re.groupindex else 0)
        return max(start, 0), max(end, 0)  # -1 if the group took no part
    if not isinstance(result, Sequence):
        return index(result.start), index(result.end)
    if isinstance(result[0], Token):
        return result[0].start, result[-1].end
    start, end = result
    return index(start), index(end)


class _LazyLayers(Mapping[str, Sequence[Any]]):
    def __init__(self, shard: Shard, first_token: int, end_token: int) -> None:
        self.shard, self.tokens = shard, (first_token, end_token)
        self._read: dict[str, Sequence[Any]] = {}

    def __getitem__(self, layer: str) -> Sequence[Any]:
        if layer not in self._read:
            self._read[layer] = add_layers(self.shard, [layer]).columns.read(layer, *self.tokens)
        return self._read[layer]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(PIPELINE_LAYERS.union(self.shard.columns.layers)))

    def __len__(self) -> int:
        return len([*iter(self)])


class _LazyEdges(Sequence[Edge]):
    def __init__(self, layers: _LazyLayers) -> None:
        self._layers = layers
        self._edges: list[Edge] | None = None

    def _parsed(self) -> list[Edge]:
        if self._edges is None:
            shard = add_layers(self._layers.shard, ["incoming"])
            self._edges = shard.graph.edges(*self._layers.tokens)
        return self._edges

    def __getitem__(self, position: Any) -> Any:
        return self._parsed()[position]

    def __len__(self) -> int:
        return len(self._parsed())
