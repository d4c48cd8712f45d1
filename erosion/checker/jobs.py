"""What the worker does with shaders. It returns arrays and traces, and never sees the reference."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from erosion.checker.faults import Fault, cautions, faults
from erosion.checker.glsl.rewrite import SPOIL_ALL, Level
from erosion.checker.traced import Traced, Vetted
from erosion.checker.verdict import Printed
from erosion.course.task import Scene
from erosion.gpu.device import headless
from erosion.gpu.passes import Array, Pass
from erosion.gpu.program import Program
from erosion.gpu.source import Problem, Source
from erosion.gpu.textures import GLEngine

_POISON = {"f4": np.nan, "i4": -123456789}


@dataclass(frozen=True)
class ShaderRun:
    outputs: list[Mapping[str, Array]]
    """For each scene."""
    faults: list[Fault]
    notes: list[Problem]
    redeclared: list[Problem]
    unused: list[str]
    workgroup: tuple[int, int]
    prints: bool


@lru_cache(maxsize=1)
def _compiled(step: Pass, source: Source) -> tuple[Vetted, Traced]:
    vetted = Vetted(headless(), step, source)
    return vetted, Traced(vetted, Level.TRACE)


def run_shader(step: Pass, source: Source, scenes: Sequence[Scene]) -> ShaderRun:
    with headless():
        vetted, program = _compiled(step, source)
        results: list[Mapping[str, Array]] = []
        found: dict[str, Fault] = {}
        notes = vetted.notes()
        for scene in scenes:
            outputs = _dispatch(program, step, scene)
            results.append(outputs)
            notes += cautions(program.records, source)
            new = [fault for fault in faults(program.records, step, source, outputs) if fault.id not in found]
            if any(fault.id == "not-finite" for fault in new):
                explainer = Traced(vetted, Level.EXPLAIN)
                again = _dispatch(explainer, step, scene)
                new += [f for f in faults(explainer.records, step, source, again) if f.id == "not-finite"]
            if program.rewritten.unset and "no-value" not in found:
                new += _unset_variables(program, step, scene, outputs)
            found |= {fault.id: fault for fault in new}
    prints = bool(program.rewritten.prints)
    return ShaderRun(
        results,
        list(found.values()),
        list(dict.fromkeys(notes)),
        vetted.redeclared(),
        vetted.unused,
        vetted.workgroup[:2],
        prints,
    )


def printed(step: Pass, source: Source, scene: Scene, cell: tuple[int, int]) -> list[Printed]:
    with headless():
        _, program = _compiled(step, source)
        _dispatch(program, step, scene, {"traced_chosen_cell": cell})
        return program.printed


@lru_cache(maxsize=4)
def _trusted(source: Source) -> Program:
    return Program(headless(), source)


def predict(
    step: Pass, source: Source, choices: Sequence[tuple[int, int]], scenes: Sequence[Scene]
) -> list[list[Mapping[str, Array]]]:
    """What our solution gives on each scene with each choice of known mistakes switched on."""
    with headless():
        program = _trusted(source)
        return [[_dispatch(program, step, scene, {"chosen_ways": choice}) for scene in scenes] for choice in choices]


def _dispatch(program: Program, step: Pass, scene: Scene, controls: Mapping[str, object] = {}) -> dict[str, Array]:
    engine = GLEngine(program.device)
    shape = step.output_shape(scene.shape)
    fields = {name: engine.field(scene.fields[name], kind) for name, kind in step.inputs.items()}
    for name, kind in step.outputs.items():
        fields[name] = engine.field(np.full(kind.dimensions(shape), _POISON[kind.dtype]), kind)
    values = {name: scene.parameters[name] for name in step.uniforms}
    program.dispatch(shape, {name: field.texture for name, field in fields.items()}, {**values, **controls})
    return {name: fields[name].read() for name in step.outputs}


def _unset_variables(program: Traced, step: Pass, scene: Scene, outputs: Mapping[str, Array]) -> list[Fault]:
    """A variable is read before it has a value if the result depends on what it starts as."""

    def matters(spoiled: int) -> bool:
        again = _dispatch(program, step, scene, {"traced_spoiled": spoiled})
        return any(not np.array_equal(again[name], outputs[name], equal_nan=True) for name in outputs)

    if not matters(SPOIL_ALL):
        return []
    unset = program.rewritten.unset
    name, place = next((variable for number, variable in enumerate(unset) if matters(number)), unset[0])
    message = f"{name} is used before it has a value. GLSL does not start variables at zero: give it one here."
    return [Fault("no-value", message, place)]
