// Three faces at a time in vec3s, from its own offsets; 64x1 groups.
#version 430
layout(local_size_x = 64, local_size_y = 1) in;
layout(rgba32f) uniform readonly image2D vapour;
layout(rgba32f) uniform readonly image2D faces;
layout(rg32f) uniform readonly image2D clouds;
layout(rgba32f) uniform writeonly image2D next_vapour;
uniform float mixing;
uniform float drying;

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(vapour);
    if (any(greaterThanEqual(c, size))) return;
    vec4 v = imageLoad(vapour, c), f = imageLoad(faces, c), sky = imageLoad(clouds, c);
    int s = c.y % 2;
    ivec3 dx[2] = ivec3[](ivec3(1, s, s - 1), ivec3(-1, s - 1, s));
    float air = v.x;
    for (int side = 0; side < 2; side++) {
        vec3 flow = vec3(0.0), there = vec3(v.x);
        for (int k = 0; k < 3; k++) {
            ivec2 n = ivec2((c.x + size.x + dx[side][k]) % size.x, c.y + sign(k) * (2 * side - 1));
            if (n.y < 0 || n.y >= size.y) continue;
            there[k] = imageLoad(vapour, n).x;
            flow[k] = side == 0 ? f[k] : -imageLoad(faces, n)[k];
        }
        air += dot(there - v.x, vec3(mixing)) - dot(flow, mix(there, vec3(v.x), greaterThan(flow, vec3(0.0))));
    }
    float up = bool(f.w) ? max(drying * sky.y - drying * air, 0.0) : air * (0.7 * sky.x);
    imageStore(next_vapour, c, vec4(air * (1.0 - sky.x) + up, fma(air, sky.x, v.y), v.z + up, air * sky.x));
}
