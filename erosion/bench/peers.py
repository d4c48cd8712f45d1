"""The river step as one would write it for other libraries. None of them is a dependency.

They follow the law that the library runs by default: calm, an outer ring of outlets, and rounding booked.
They are spared the ledger.
"""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

import numpy as np

from erosion.assets import asset
from erosion.bench.designs import Design, Running
from erosion.gpu.passes import Array
from erosion.models.rivers.parameters import DEFAULTS

MOVE, SOFT, RAIN, CARRY, PICK_UP, SETTLE, MAX_CUT, CALM = map(float, DEFAULTS.values())

_SHIFTS = ((-1, 1), (1, 1), (-1, 0), (1, 0))


def _array_step(xp: Any, land: Any, height: Any, water: Any, sediment: Any) -> tuple[Any, Any, Any]:
    """In float32, and leaner than the reference, which is written to be read."""
    surface = height + water
    rises = [xp.roll(surface, *shift) - surface for shift in _SHIFTS]
    drop = sum(xp.clip(rise, None, 0) ** 2 for rise in rises)
    weights = [xp.clip(rise, 0, None) ** 2 for rise in rises]
    rate = MOVE / (drop + SOFT + CALM * water * water)

    def moved(load: Any) -> Any:
        share = rate * load
        return load - drop * share + sum(w * xp.roll(share, *shift) for w, shift in zip(weights, _SHIFTS, strict=True))

    room = CARRY * xp.sqrt(drop) * water / (1 + 20 * CALM * water) - sediment
    lowered = height - xp.where(room > 0, xp.clip(PICK_UP * room, None, MAX_CUT), SETTLE * room)
    return lowered, (moved(water) + RAIN) * land, (moved(sediment) + (height - lowered)) * land


def _land(state: Sequence[Array]) -> Array:
    return np.pad(np.ones_like(state[0])[1:-1, 1:-1], 1)


def _looped(
    step: Callable[..., Any], fields: list[Any], fetch: Callable[[Any], Array], wait: Callable[[], object]
) -> Running:
    def advance(steps: int) -> None:
        for _ in range(steps):
            fields[:] = step(*fields)
        wait()

    return Running(advance, lambda: [fetch(field) for field in fields])


def numpy(state: Sequence[Array]) -> Running:
    land = _land(state)
    return _looped(lambda *fields: _array_step(np, land, *fields), list(state), np.asarray, lambda: None)


def jax(state: Sequence[Array]) -> Running:
    jax = import_module("jax")
    land, fields = jax.numpy.asarray(_land(state)), [tuple(map(jax.numpy.asarray, state))]
    loop = jax.jit(
        lambda land, now, steps: jax.lax.fori_loop(0, steps, lambda _, f: _array_step(jax.numpy, land, *f), now)
    )

    def advance(steps: int) -> None:
        fields[0] = jax.block_until_ready(loop(land, fields[0], steps))

    return Running(advance, lambda: [np.asarray(field) for field in fields[0]])


def torch(state: Sequence[Array]) -> Running:
    torch = import_module("torch")
    cuda = torch.cuda.is_available()
    land, *fields = (torch.tensor(values, device="cuda" if cuda else "cpu") for values in (_land(state), *state))
    step = torch.compile(lambda *given: _array_step(torch, land, *given), dynamic=False)
    return _looped(step, fields, lambda field: field.cpu().numpy(), torch.cuda.synchronize if cuda else lambda: None)


def numba(state: Sequence[Array]) -> Running:
    numba = import_module("numba")
    prange = numba.prange
    move, soft, rain, carry, pick_up, settle, max_cut, calm = map(np.float32, DEFAULTS.values())
    zero, one, twenty = map(np.float32, (0, 1, 20))

    # The outer ring never changes, so the loops leave it out and need not wrap.
    def sweep(h: Array, w: Array, s: Array, drop: Array, rate: Array, out_h: Array, out_w: Array, out_s: Array) -> None:
        rows, columns = h.shape
        for y in prange(1, rows - 1):
            for x in range(1, columns - 1):
                total = zero
                for j, i in (y + 0, x + 1), (y + 0, x - 1), (y + 1, x), (y - 1, x):
                    total += max(h[y, x] + w[y, x] - (h[j, i] + w[j, i]), zero) ** 2
                drop[y, x], rate[y, x] = total, move / (total + soft + calm * w[y, x] * w[y, x])
        for y in prange(1, rows - 1):
            for x in range(1, columns - 1):
                kept = one - drop[y, x] * rate[y, x]
                water, load = kept * w[y, x], kept * s[y, x]
                for j, i in (y + 0, x + 1), (y + 0, x - 1), (y + 1, x), (y - 1, x):
                    share = max(h[j, i] + w[j, i] - (h[y, x] + w[y, x]), zero) ** 2 * rate[j, i]
                    water, load = water + share * w[j, i], load + share * s[j, i]
                room = carry * np.sqrt(drop[y, x]) * w[y, x] / (one + twenty * calm * w[y, x]) - s[y, x]
                lowered = h[y, x] - (min(pick_up * room, max_cut) if room > zero else settle * room)
                out_h[y, x], out_w[y, x], out_s[y, x] = lowered, water + rain, load + (h[y, x] - lowered)

    # Every fast-math licence but reassociation, which would undo the booking.
    compiled = numba.njit(
        sweep, parallel=True, error_model="numpy", fastmath={"nnan", "ninf", "nsz", "arcp", "contract"}
    )
    scratch, spare = [np.zeros_like(state[0]) for _ in range(2)], [values.copy() for values in state]

    def step(*fields: Array) -> list[Array]:
        compiled(*fields, *scratch, *spare)
        done, spare[:] = list(spare), fields
        return done

    return _looped(step, [values.copy() for values in state], np.asarray, lambda: None)


def cupy(state: Sequence[Array]) -> Running:
    cupy = import_module("cupy")
    constants = "".join(f"#define {name.upper()} {float(value)!r}f\n" for name, value in DEFAULTS.items())
    source = asset("shaders", "bench", "fused.cu").read_text(encoding="utf-8")
    kernel = cupy.RawKernel(constants + source, "step", options=("--use_fast_math",))
    (rows, columns), spare = state[0].shape, [cupy.asarray(values) for values in state]

    def step(*fields: Any) -> list[Any]:
        kernel((-(-columns // 32), -(-rows // 8)), (32, 8), (*fields, *spare, np.int32(rows), np.int32(columns)))
        done, spare[:] = list(spare), fields
        return done

    return _looped(step, [cupy.asarray(values) for values in state], cupy.asnumpy, cupy.cuda.Device().synchronize)


PEERS: dict[str, Design] = {"numpy": numpy, "numba": numba, "JAX": jax, "torch.compile": torch, "CuPy, fused": cupy}
