"""Runs a learner's host loop on real moderngl objects, and records the GL calls. Runs in the worker.

It patches moderngl's classes and runs foreign Python, so the worker is replaced afterwards.
"""

import _thread
import contextlib
import hashlib
import io
import signal
import sys
import threading
import traceback
import types
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import moderngl
import numpy as np

from erosion.checker.limits import confine_python
from erosion.course.task import HostLoop, Scene
from erosion.gpu.device import headless
from erosion.gpu.passes import Array
from erosion.gpu.program import supplied

_MAX_OUTPUT = 2000


@dataclass(frozen=True)
class Binding:
    unit: int
    texture: int | None = None
    readable: bool = False
    writable: bool = False
    contents: str = ""
    """A digest: of an input before the dispatch, of an output after it."""


@dataclass(frozen=True)
class Dispatch:
    line: int
    step: str
    groups: tuple[int, int, int]
    workgroup: tuple[int, int, int]
    images: Mapping[str, Binding]
    readings: Mapping[str, float]


@dataclass(frozen=True)
class Barrier:
    bits: int


@dataclass(frozen=True)
class ReadBack:
    line: int
    texture: int


@dataclass
class Recording:
    events: list[Dispatch | Barrier | ReadBack] = field(default_factory=list)
    result: dict[str, Array] = field(default_factory=dict)
    error: str = ""
    error_line: int = 0
    output: str = ""
    out_of_time: bool = False


class _RefusedError(Exception):
    """The loop did something that the recorder will not pass on to the driver."""


class _Capped(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, _MAX_OUTPUT - self.tell())])
        return len(text)


def digest(values: bytes) -> str:
    return hashlib.sha256(values).hexdigest()


def record(loop: HostLoop, path: str, text: str, scenes: Sequence[Scene], seconds: float) -> list[Recording]:
    """One recording a scene, up to the first that raises."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(seconds, _thread.interrupt_main).start()
    gl = headless().__enter__()
    gl.gc_mode = None  # type: ignore[assignment]  # moderngl's default, under which release() is safe.
    recorder = _Recorder(gl, loop, path)
    confine_python(path, lambda: _RefusedError("This opens our solution. Write your own answer."))
    recordings: list[Recording] = []
    for scene in scenes:
        recordings.append(recording := Recording())
        with contextlib.redirect_stdout(_Capped()) as output, contextlib.redirect_stderr(output):
            try:
                recorder.run(text, scene, recording)
            except BaseException as error:
                recording.error, recording.error_line = _described(error, path, seconds)
                recording.out_of_time = isinstance(error, KeyboardInterrupt)
        recording.output = output.getvalue()
        if recording.error:
            break
    return recordings


def _described(error: BaseException, path: str, seconds: float) -> tuple[str, int]:
    lines = [frame.lineno or 0 for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    if isinstance(error, SyntaxError) and error.filename == path:
        return f"{type(error).__name__}: {error.msg}", error.lineno or 0
    message = f"{type(error).__name__}: {error}"[:_MAX_OUTPUT]
    if isinstance(error, KeyboardInterrupt):
        message = f"It was still running here after {seconds:g} s. Look for a loop that never ends."
    elif isinstance(error, MemoryError):
        message = "It ran out of memory here. The textures that you are given are all that it needs."
    elif isinstance(error, SystemExit):
        message = "It exits here. Return the textures from simulate instead."
    elif isinstance(error, KeyError):
        message += ". Check the name against the brief's table: a shader has only the images listed for it."
    elif "required argument is not an integer" in message:
        message += ". A shader's image is set to a unit's number, not to a texture: shader[name] = unit"
    elif isinstance(error, _RefusedError):
        message = str(error)
    return message, lines[-1] if lines else 0


class _Recorder:
    def __init__(self, gl: moderngl.Context, loop: HostLoop, path: str) -> None:
        self.gl, self.loop, self.path = gl, loop, path
        self.programs = {step.name: supplied(headless(), step.shader) for step in loop.passes}
        self.units: dict[int, tuple[moderngl.Texture, bool, bool]] = {}
        self.real: dict[str, Callable[..., Any]] = {}
        self._patch(moderngl.Texture, "bind_to_image", self._bind)
        self._patch(moderngl.Texture, "read", lambda texture, *a, **k: self._read_back("read", texture, *a, **k))
        self._patch(
            moderngl.Texture, "read_into", lambda texture, *a, **k: self._read_back("read_into", texture, *a, **k)
        )
        self._patch(moderngl.ComputeShader, "run", self._run)
        self._patch(moderngl.Context, "memory_barrier", self._barrier)

    def _patch(self, owner: type, name: str, replacement: Callable[..., Any]) -> None:
        self.real[name] = getattr(owner, name)
        setattr(owner, name, lambda *args, **kwargs: replacement(*args, **kwargs))

    def run(self, text: str, scene: Scene, recording: Recording) -> None:
        self.scene, self.events, self.dispatches = scene, recording.events, 0
        self.units.clear()
        for step in self.loop.passes:
            for name, uniform in self.programs[step.name].uniforms.items():
                uniform.value = scene.parameters[name] if name in step.uniforms else 0

        def texture(values: Array) -> moderngl.Texture:
            return self.gl.texture(scene.shape[::-1], 1, values.tobytes(), dtype="f4")

        poison = np.full(scene.shape, np.nan, "f4")
        now = {name: texture(scene.fields[name]) for name in self.loop.state}
        spare = {name: texture(poison) for name in self.loop.state}
        module = sys.modules["answer"] = types.ModuleType("answer")
        module.__file__ = self.path
        exec(compile(text, self.path, "exec"), module.__dict__)
        if not callable(getattr(module, "simulate", None)):
            raise _RefusedError("There is no function called simulate. Keep the stub's name and arguments.")
        shaders = {name: program.shader for name, program in self.programs.items()}
        result = module.simulate(self.gl, shaders, now, spare, texture(poison), scene.steps)
        for name in self.loop.state:
            if not isinstance(result, Mapping) or not self._fits(result.get(name)):
                raise _RefusedError(
                    f"simulate must return a dict like `now`, with a texture for {', '.join(self.loop.state)}."
                )
            recording.result[name] = self._contents(result[name])

    def _fits(self, texture: object) -> bool:
        right = self.scene.shape[::-1], 1, "f4"
        return isinstance(texture, moderngl.Texture) and (texture.size, texture.components, texture.dtype) == right

    def _contents(self, texture: moderngl.Texture) -> Array:
        self.real["memory_barrier"](self.gl)
        return np.frombuffer(self.real["read"](texture), "f4").reshape(self.scene.shape)

    def _line(self) -> int:
        """The line of simulate itself, not of a helper that every dispatch goes through."""
        lines = [line for frame, line in traceback.walk_stack(sys._getframe()) if frame.f_code.co_filename == self.path]
        return lines[-1] if lines else 0

    def _bind(
        self, texture: moderngl.Texture, unit: int, read: bool = True, write: bool = True, *args: int, **kwargs: int
    ) -> None:
        if not self._fits(texture):
            raise _RefusedError("This texture is not like the others: it needs their size, 1 component and dtype='f4'.")
        self.real["bind_to_image"](texture, unit, read, write, *args, **kwargs)
        self.units[unit] = texture, bool(read), bool(write)

    def _barrier(
        self, gl: moderngl.Context, barriers: int = moderngl.ALL_BARRIER_BITS, by_region: bool = False
    ) -> None:
        # A barrier by region orders only fragment shaders.
        if not by_region and (not self.events or self.events[-1] != Barrier(barriers)):
            self.events.append(Barrier(barriers))

    def _read_back(self, method: str, texture: moderngl.Texture, *args: object, **kwargs: object) -> Any:
        self.events.append(ReadBack(self._line(), texture.glo))
        self.real["memory_barrier"](self.gl)
        return self.real[method](texture, *args, **kwargs)

    def _run(self, shader: moderngl.ComputeShader, group_x: int = 1, group_y: int = 1, group_z: int = 1) -> None:
        step = next((step for step in self.loop.passes if self.programs[step.name].shader is shader), None)
        if step is None:
            raise _RefusedError("Run the shaders that you are given. This task is only the loop around them.")
        program = self.programs[step.name]
        self.dispatches += 1
        if self.dispatches > 10 * len(self.loop.passes) * self.scene.steps:
            raise _RefusedError(
                f"This is dispatch {self.dispatches} for steps={self.scene.steps}. Stop after `steps` steps."
            )
        groups = group_x, group_y, group_z
        if not all(isinstance(count, int | np.integer) and 0 <= count <= 65535 for count in groups):
            raise _RefusedError(
                f"run(across, down) takes two ints up to 65535, and got {group_x!r} and {group_y!r}. Divide with //."
            )
        if (error := self.gl.error) != "GL_NO_ERROR":
            raise _RefusedError(f"OpenGL reported {error} before this dispatch. Keep image units from 0 to 7.")
        for name in step.uniforms:
            if program.uniforms[name].value != self.scene.parameters[name]:
                raise _RefusedError(f"The uniform {name} has been changed. The parameters come set: leave them.")

        images = {name: self._binding(program.uniforms[name].value) for name in step.inputs}
        self.real["run"](
            shader, *(min(int(count), most) for count, most in zip(groups, (*self.scene.shape[::-1], 1), strict=True))
        )
        images |= {name: self._binding(program.uniforms[name].value) for name in step.outputs}
        readings = {
            title: float(getattr(self._contents(self.units[image.unit][0]), method)())
            for title, (name, method) in self.loop.plots.items()
            if (image := images.get(f"next_{name}")) and image.texture
        }
        self.events.append(Dispatch(self._line(), step.name, groups, program.workgroup, images, readings))

    def _binding(self, unit: int) -> Binding:
        if unit not in self.units:
            return Binding(unit)
        texture, readable, writable = self.units[unit]
        return Binding(unit, texture.glo, readable, writable, digest(self._contents(texture).tobytes()))
