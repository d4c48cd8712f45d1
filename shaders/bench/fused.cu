// The river step as one CUDA kernel, for `erosion bench` to time through CuPy. It defines the parameters.
// The outer ring holds no water and never changes, so its cells are never written.
struct Grid {
    const float *h, *w;
    int rows, columns;

    // Only an outlet's drop total looks past the edge, and an outlet has nothing to send.
    __device__ float surface(int x, int y) const {
        int at = min(max(y, 0), rows - 1) * columns + min(max(x, 0), columns - 1);
        return __ldg(h + at) + __ldg(w + at);
    }

    __device__ float fall(float from, int x, int y) const {
        float down = fmaxf(from - surface(x, y), 0.f);
        return down * down;
    }

    __device__ float drop(int x, int y) const {
        float top = surface(x, y);
        return fall(top, x + 1, y) + fall(top, x - 1, y) + fall(top, x, y + 1) + fall(top, x, y - 1);
    }
};

extern "C" __global__ void step(
    const float *__restrict__ h, const float *__restrict__ w, const float *__restrict__ s,
    float *next_h, float *next_w, float *next_s, int rows, int columns
) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, at = y * columns + x;
    if (x < 1 || y < 1 || x >= columns - 1 || y >= rows - 1) return;

    Grid grid = {h, w, rows, columns};
    float drop = grid.drop(x, y);
    float kept = 1.f - drop * MOVE / (drop + SOFT + CALM * w[at] * w[at]);
    float water = kept * w[at], load = kept * s[at];
#pragma unroll
    for (int k = 0; k < 4; k++) {
        int i = x + (k == 0) - (k == 1), j = y + (k == 2) - (k == 3), from = j * columns + i;
        float share = grid.fall(grid.surface(i, j), x, y) * MOVE / (grid.drop(i, j) + SOFT + CALM * w[from] * w[from]);
        water += share * w[from];
        load += share * s[from];
    }
    float room = CARRY * sqrtf(drop) * w[at] / (1.f + 20.f * CALM * w[at]) - s[at];
    float lowered = h[at] - (room > 0.f ? fminf(PICK_UP * room, MAX_CUT) : SETTLE * room);
    next_h[at] = lowered;
    next_w[at] = water + RAIN;
    next_s[at] = load + (h[at] - lowered);
}
