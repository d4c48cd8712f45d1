// A finished drawing, pixel for pixel.
#version 430

uniform sampler2D drawing;

out vec4 colour;

void main() {
    colour = texelFetch(drawing, min(ivec2(gl_FragCoord.xy), textureSize(drawing, 0) - 1), 0);
}
