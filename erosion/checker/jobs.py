"""What the worker does with shaders. It returns arrays and traces, and never sees the reference."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from erosion.checker.faults import cautions, faults
from erosion.checker.glsl.rewrite import SPOIL_ALL, Level
from erosion.checker.races import races, unfilled
from erosion.checker.traced import Traced, Vetted
from erosion.checker.verdict import Printed
from erosion.course.task import Scene
from erosion.gpu.device import headless
from erosion.gpu.passes import Array, Pass
from erosion.gpu.program import Program
from erosion.gpu.source import Problem, Source
from erosion.gpu.textures import GLEngine

UNREPEATABLE = ("read-too-soon", "overwritten-too-soon", "two-writers", "scatter")
_LOG_BUDGET = 1_000_000
_POISON = {"f4": np.nan, "i4": -123456789, "u4": 123456789}


@dataclass(frozen=True)
class ShaderRun:
    outputs: list[Mapping[str, Array]]
    """For each scene."""
    faults: list[Problem]
    notes: list[Problem]
    suspects: list[Problem]
    unused: list[str]
    footprint: tuple[int, int]
    loads: float
    """A cell, in the busiest workgroup."""
    prints: bool
    cooperative: bool
    """Whether threads share their work."""


@lru_cache(maxsize=1)
def _compiled(step: Pass, source: Source) -> tuple[Vetted, Traced]:
    vetted = Vetted(headless(), step, source)
    return vetted, Traced(vetted, Level.TRACE)


def run_shader(step: Pass, source: Source, scenes: Sequence[Scene]) -> ShaderRun:
    with headless():
        vetted, program = _compiled(step, source)
        results: list[Mapping[str, Array]] = []
        found: dict[str, Problem] = {}
        notes, loads, logged = vetted.notes(), 0, 0
        sites = program.rewritten.sites
        cooperative = bool(sites or step.tile)
        for scene in scenes:
            # Races seldom depend on the data, so a shader with a long log is not logged on every scene.
            outputs = _dispatch(program, step, scene, {"traced_logging": logged < _LOG_BUDGET or scene is scenes[-1]})
            logged += len(program.trace.log)
            results.append(outputs)
            notes += cautions(program.trace, source)
            loads = max(loads, program.trace.most_loads())
            new = list(faults(program.trace, step, source, outputs, cooperative))
            # The tracer pulls a stray index back into range, which may itself make a race.
            if not any(fault.id == "index-out-of-range" for fault in new):
                new += races(program.trace.log, sites)
            new = [fault for fault in new if fault.id not in found]
            if any(fault.id == "not-finite" for fault in new):
                explainer = Traced(vetted, Level.EXPLAIN)
                again = _dispatch(explainer, step, scene)
                new += [f for f in faults(explainer.trace, step, source, again, cooperative) if f.id == "not-finite"]
            found |= {fault.id: fault for fault in new}
            # With a race two runs may differ anyway.
            if program.rewritten.unset and not found.keys() & {"no-value", "index-out-of-range", *UNREPEATABLE}:
                found |= {fault.id: fault for fault in _unset_variables(program, step, scene, outputs)}
    return ShaderRun(
        outputs=results,
        faults=list(found.values()),
        notes=list(dict.fromkeys(notes)),
        suspects=list(vetted.suspects()),
        unused=vetted.unused,
        footprint=program.footprint,
        loads=loads / (program.footprint[0] * program.footprint[1]),
        prints=bool(program.rewritten.prints),
        cooperative=cooperative,
    )


def printed(step: Pass, source: Source, scene: Scene, cell: tuple[int, int]) -> list[Printed]:
    with headless():
        _, program = _compiled(step, source)
        _dispatch(program, step, scene, {"traced_chosen_cell": cell})
        return program.printed


@lru_cache(maxsize=4)
def _trusted(source: Source, tile: int) -> Program:
    return Program(headless(), source, tile)


def predict(
    step: Pass, source: Source, choices: Sequence[tuple[int, int]], scenes: Sequence[Scene]
) -> list[list[Mapping[str, Array]]]:
    """What our solution gives on each scene with each choice of known mistakes switched on."""
    with headless():
        program = _trusted(source, step.tile)
        return [[_dispatch(program, step, scene, {"chosen_ways": choice}) for scene in scenes] for choice in choices]


def _dispatch(program: Program, step: Pass, scene: Scene, controls: Mapping[str, object] = {}) -> dict[str, Array]:
    engine = GLEngine(program.device)
    shape = scene.output_shape(step)
    fields = {name: engine.field(scene.fields[name], kind) for name, kind in step.inputs.items()}
    for name, kind in step.outputs.items():
        fields[name] = engine.field(np.full(kind.dimensions(shape), _POISON[kind.dtype]), kind)
    values = step.settings(scene.parameters)
    program.dispatch(shape, {name: field.texture for name, field in fields.items()}, {**values, **controls})
    return {name: fields[name].read() for name in step.outputs}


def _unset_variables(program: Traced, step: Pass, scene: Scene, outputs: Mapping[str, Array]) -> list[Problem]:
    """A variable is read before it has a value if the result depends on what it starts as."""

    def matters(spoiled: int) -> bool:
        again = _dispatch(program, step, scene, {"traced_spoiled": spoiled})
        return any(not np.array_equal(again[name], outputs[name], equal_nan=True) for name in outputs)

    log = program.trace.log
    if not matters(SPOIL_ALL):
        return []
    unset = program.rewritten.unset
    name, place = next((variable for number, variable in enumerate(unset) if matters(number)), unset[0])
    message = f"{name} is used before it has a value. GLSL starts nothing at zero: give it a value first."
    return [unfilled(log, program.rewritten.sites, name) or Problem(message, place, "no-value")]
