// Lifts a flat mesh to the water's surface. The vertices with foot = 1 are the bottom of the block's sides.
#version 430
#extension GL_GOOGLE_include_directive : enable
#include "scene.glsl"

uniform sampler2D land;
uniform mat4 camera;
uniform float base;

in vec2 corner;
in float foot;

out vec2 spot;
out float elevation;

void main() {
    spot = corner;
    elevation = foot > 0.5 ? base : textureLod(land, corner, 0.0).z;
    gl_Position = camera * vec4((corner - 0.5) * extent, elevation, 1.0);
}
