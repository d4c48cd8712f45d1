// What the viewer's shaders share. The map lies in x (east) and y (south), with z up. Its longer side is 1.
#ifndef SCENE_GLSL
#define SCENE_GLSL

const vec3 SUN = vec3(-0.74, -0.39, 0.55);

uniform vec2 extent;  // The map's width and depth.

#endif
