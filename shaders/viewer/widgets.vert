// Dear ImGui's triangles, whose positions count down from the top left.
#version 430

uniform vec2 display;

in vec2 position;
in vec2 uv;
in vec4 tint;

out vec2 spot;
out vec4 ink;

void main() {
    spot = uv;
    ink = tint;
    gl_Position = vec4((2.0 * position / display - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
