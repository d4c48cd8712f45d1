"""Putting text around a shader's tokens."""

from collections import defaultdict

from erosion.checker.glsl.syntax import Shader

_BUILT_IN = {"gl_GlobalInvocationID", "gl_LocalInvocationID", "gl_LocalInvocationIndex", "gl_WorkGroupID"}


class Editor:
    """Collects the edits and applies them at the end, so that none moves another's indices."""

    def __init__(self, shader: Shader) -> None:
        self.shader = shader
        self.words = list(shader.words)
        self.code = [index for function in shader.functions for index in function.body]
        self._varying = _BUILT_IN | {v.name for v in shader.variables if "const" not in v.qualifiers}
        self._before: dict[int, list[tuple[float, str]]] = defaultdict(list)
        self._after: dict[int, list[tuple[float, str]]] = defaultdict(list)

    def line(self, index: int) -> int:
        return self.shader.tokens[index].line

    def varies(self, span: range) -> bool:
        """Whether an expression is surely no constant."""
        return not self._varying.isdisjoint(self.shader.words[span.start : span.stop])

    def wrap(self, span: range, before: str, after: str) -> None:
        """Of two wraps of one span, the later goes outside."""
        size = len(span) + len(self._before[span.start]) / 100
        self._before[span.start].append((-size, before))
        self._after[span.stop - 1].append((size, after))

    def suffix(self, index: int, text: str) -> None:
        """Straight after a token, inside any wrap that ends there."""
        self._after[index].append((0, text))

    def append(self, index: int, text: str) -> None:
        """After a token and any wrap that ends there."""
        self._after[index].append((len(self.words), text))

    def lines(self) -> list[str]:
        """As many as the source has, so that its line map still holds."""
        lines: list[list[str]] = [[] for _ in self.shader.source.places]
        line = 1
        for index, word in enumerate(self.words):
            line = max(line, self.line(index))
            lines[line - 1] += [text for _, text in sorted(self._before[index])]
            lines[line - 1] += [word, *(text for _, text in sorted(self._after[index]))]
        return [" ".join(words) for words in lines]
