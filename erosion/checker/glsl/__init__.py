"""Reading and rewriting a learner's GLSL, once the driver has shown that it compiles."""
