"""OpenGL contexts, shader source, passes, and the two engines that run them."""
