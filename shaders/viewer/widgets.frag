// Dear ImGui's triangles: a colour, masked by the font atlas.
#version 430

uniform sampler2D atlas;

in vec2 spot;
in vec4 ink;
out vec4 colour;

void main() {
    colour = ink * texture(atlas, spot);
}
