#version 460
/* All four neighbours in one vec4, and an odd workgroup.
#include "nothing.glsl" */
layout(local_size_x = 3, local_size_y = 5, local_size_z = 1) in;
layout(r32f) uniform image2D height;
layout(r32f) uniform image2D lit;
uniform float relief;
uniform float unused;
int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
#define HERE(i) imageLoad(i, ivec2(x, y)).r
#define AROUND(i) vec4(imageLoad(i, ivec2(x, y == 0 ? h - 1 : y - 1)).r, imageLoad(i, ivec2(x == 0 ? w - 1 : x - 1, y)).r, \
                       imageLoad(i, ivec2(x, y + 1 == h ? 0 : y + 1)).r, imageLoad(i, ivec2(x + 1 == w ? 0 : x + 1, y)).r)

void main(void) {
    int w = imageSize(height).x, h = imageSize(height).y;
    if (x < w && y < h) {
        vec4 n = AROUND(height) * relief;
        vec3 g = vec3((n.wz - n.yx) * .5, 1);
        imageStore(lit, ivec2(x, y), vec4(clamp((g.x + g.y + g.z) * inversesqrt(3. * dot(g, g)), 0., 1.), 0, 0, 1));
    }
}
