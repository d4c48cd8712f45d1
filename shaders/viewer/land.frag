// The top of the block. Its shading is painted already; only the water's sheen depends on the viewer.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "scene.glsl"

uniform sampler2D skin;
uniform vec3 eye;

in vec2 spot;
in float elevation;
out vec4 colour;

void main() {
    vec4 painted = texture(skin, spot);
    vec3 view = normalize(eye - vec3((spot - 0.5) * extent, elevation));
    // Water mirrors more of the sky at a glancing angle, and glints towards the sun.
    float glancing = 1.0 - abs(view.z);
    float glint = max(dot(view, vec3(-SUN.xy, SUN.z)), 0.0);
    glint *= glint * glint;
    glint *= glint * glint;
    float sheen = 0.7 * glancing * glancing * glancing + 0.5 * glint * glint;
    colour = vec4(mix(painted.rgb, vec3(0.86, 0.93, 1.0), painted.a * min(sheen, 0.75)), 1.0);
}
