"""Opens OpenGL with no window, and says what to do where there is none."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from talos.errors import TalosError

if TYPE_CHECKING:
    import moderngl

_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class NoOpenGLError(TalosError):
    """This machine cannot draw."""


def no_opengl(cause: object) -> TalosError:
    """Return the error for a machine that cannot draw."""
    remedy = "install or update the graphics driver"
    if sys.platform == "linux":
        remedy += " (on Debian or Ubuntu: sudo apt-get install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri)"
    return NoOpenGLError(
        f"OpenGL 3.3 is not available ({cause}); {remedy}, or run with --headless, which draws nothing"
    )


def open_offscreen() -> moderngl.Context:
    """Return a new context that needs no display. It is not current: use it inside `with`, and release it."""
    # Left to itself, moderngl looks for the unversioned libraries that only -dev packages install.
    egl = {"backend": "egl", "libgl": "libGL.so.1", "libegl": "libEGL.so.1"} if sys.platform == "linux" else {}
    try:
        import moderngl

        gl = moderngl.create_context(standalone=True, require=330, **egl)  # type: ignore[arg-type]
    except Exception as error:  # moderngl raises nothing narrower
        raise no_opengl(error) from None
    gl.__exit__(None, None, None)  # type: ignore[no-untyped-call]
    return gl


def is_software(gl: moderngl.Context) -> bool:
    """Say whether the current context draws on the CPU, where every pixel counts."""
    return any(word in gl.info["GL_RENDERER"].lower() for word in _SOFTWARE)


def describe_opengl() -> str:
    """Return the name and version of what draws with no display, or raise TalosError with the remedy."""
    gl = open_offscreen()
    try:
        with gl:
            return f"{gl.info['GL_RENDERER']}, OpenGL {gl.info['GL_VERSION']}"
    finally:
        gl.release()
