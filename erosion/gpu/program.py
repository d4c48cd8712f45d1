"""A compiled compute shader whose images and uniforms are bound by name."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import moderngl

from erosion.gpu import log
from erosion.gpu.device import Device
from erosion.gpu.passes import Shape
from erosion.gpu.source import ShaderError, Source, load

_GL_INT = 0x1404
_INTEGER_IMAGES = (0x9058, 0x9063)


class Program:
    def __init__(self, device: Device, source: Source, tile: int = 0) -> None:
        self.device = device
        with device as gl:
            try:
                self.shader = gl.compute_shader(source.text)
            except moderngl.Error as error:
                raise ShaderError(*log.problems(str(error), source)) from None
            self.workgroup = device.workgroup(self.shader)
        self.footprint = (tile, tile) if tile else self.workgroup[:2]
        """The cells that one workgroup covers, across and down."""
        # The driver drops whatever a shader declares and never uses.
        self.uniforms = {n: m for n in self.shader if isinstance(m := self.shader[n], moderngl.Uniform)}
        for uniform in self.uniforms.values():
            # moderngl silently ignores a unit given to an integer image. To GL that uniform is an int.
            if vars(uniform)["gl_type"] in _INTEGER_IMAGES:
                vars(uniform)["gl_type"] = _GL_INT

    def set(self, values: Mapping[str, object]) -> None:
        for name, value in values.items():
            if name in self.uniforms:
                self.uniforms[name].value = value

    def dispatch(self, shape: Shape, images: Mapping[str, moderngl.Texture], values: Mapping[str, object]) -> None:
        """Run enough workgroups to cover `shape`, then a barrier."""
        with self.device as gl:
            for unit, (name, texture) in enumerate(images.items()):
                if name in self.uniforms:
                    self.uniforms[name].value = unit
                    texture.bind_to_image(unit)
            self.set(values)
            self.shader.run(-(-shape[1] // self.footprint[0]), -(-shape[0] // self.footprint[1]))
            gl.memory_barrier()


@cache
def supplied(device: Device, shader: Path, tile: int = 0) -> Program:
    """One of our own shaders, compiled once for each device."""
    return Program(device, load(shader), tile)
