"""Plain serial answers, which share nothing with the passes that are held to them."""

import heapq

import numpy as np

from erosion.gpu.passes import Array


def priority_flood(height: Array, outlet: Array) -> Array:
    """The level to which each cell fills, by working inwards from the outlets, lowest first."""
    rows, columns = height.shape
    level, seen = height.tolist(), (outlet != 0).tolist()
    shore = [(level[y][x], y, x) for y, x in np.argwhere(outlet).tolist()]
    heapq.heapify(shore)
    while shore:
        top, row, column = heapq.heappop(shore)
        for y in range(max(row - 1, 0), min(row + 2, rows)):
            for x in range(max(column - 1, 0), min(column + 2, columns)):
                if not seen[y][x]:
                    seen[y][x], level[y][x] = True, max(level[y][x], top)
                    heapq.heappush(shore, (level[y][x], y, x))
    return np.array(level, height.dtype)


def upstream_first(receiver: Array) -> list[int]:
    """Every cell's index, each after all of its donors. Cells on a loop are left out."""
    to = receiver.ravel().tolist()
    waiting = np.bincount([target for index, target in enumerate(to) if target != index], minlength=len(to)).tolist()
    order = [index for index, count in enumerate(waiting) if not count]
    for index in order:
        waiting[to[index]] -= 1
        if not waiting[to[index]]:
            order.append(to[index])
    return order


def ends(receiver: Array) -> Array:
    found = receiver.ravel().copy()
    for index in reversed(upstream_first(receiver)):
        found[index] = found[found[index]]
    return found.reshape(receiver.shape)


def passed_on(receiver: Array, gain: Array, least: Array | float = -np.inf) -> Array:
    """Each cell passes on what it gains and what it is passed, or `least` if that is more."""
    totals = gain.astype("f8").reshape(receiver.size, -1)
    floor = np.broadcast_to(least, receiver.shape).ravel()
    for index in upstream_first(receiver):
        totals[index] = np.maximum(totals[index], floor[index])
        if (target := receiver.flat[index]) != index:
            totals[target] += totals[index]
    return totals.reshape(gain.shape)
