// Upwind as the mean plus diffusion, unrolled by a macro with its own offsets; 64x1 groups.
#version 430
layout(local_size_x = 64, local_size_y = 1) in;
layout(rgba32f) uniform readonly image2D heat;
layout(rgba32f) uniform readonly image2D faces;
layout(rgba32f) uniform readonly image2D balance;
layout(rgba32f) uniform writeonly image2D next_heat;
uniform float mixing;
uniform float relax;

#define FACE(dx, dy, flow) if (uint(c.y + dy) < uint(size.y)) { ivec2 n = ivec2((c.x + dx + size.x) % size.x, c.y + dy); vec4 g = imageLoad(faces, n), t = imageLoad(heat, n); gone += 0.5 * flow * (h + t) + (0.5 * abs(flow) + mixing * f.w * g.w) * (h - t); }

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(heat);
    if (any(greaterThanEqual(c, size))) return;
    vec4 h = imageLoad(heat, c), f = imageLoad(faces, c), gone = vec4(0.0);
    int s = c.y & 1;
    FACE(1, 0, f.x) FACE(-1, 0, -g.x)
    FACE(s, -1, f.y) FACE(s - 1, 1, -g.y)
    FACE(s - 1, -1, f.z) FACE(s, 1, -g.z)
    vec4 sun = f.w * (relax * imageLoad(balance, c) - relax * h);
    imageStore(next_heat, c, vec4((h + (sun - gone)).xyz, sun.z + sun.y + sun.x + h.w));
}
