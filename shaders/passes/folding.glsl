// Folding: each thread sums a 32x32 block of texels and finds its peak, so the host reads a thousandth as much.
// The including shader says which texels there are, and what cells each holds.
layout(local_size_x = 8, local_size_y = 8) in;

layout(rgba32f) uniform writeonly image2D folded;

const int BLOCK = 32;

ivec2 texels();
void add(ivec2 texel, inout double total, inout float peak);

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(block, imageSize(folded)))) return;

    // Heights are large and their changes small, so a float32 total would swamp the ledger.
    double total = 0.0lf;
    float peak = -3e38;
    ivec2 last = min(block * BLOCK + BLOCK, texels());
    for (int y = block.y * BLOCK; y < last.y; y++) {
        for (int x = block.x * BLOCK; x < last.x; x++) add(ivec2(x, y), total, peak);
    }
    precise float most = float(total);
    precise float rest = float(total - double(most));
    imageStore(folded, block, vec4(most, rest, peak, 0.0));
}
