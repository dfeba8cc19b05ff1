"""Input: devices and programs write through `Controls`; behaviours read `Actions`, and kernels read `Input`."""

from talos.core.input.actions import Actions, Input
from talos.core.input.bindings import BUILT_IN, Binding, InputMap
from talos.core.input.controls import Controls
from talos.core.input.devices import KEYS, PAD_AXES, PAD_BUTTONS, key_name

__all__ = [
    "BUILT_IN",
    "KEYS",
    "PAD_AXES",
    "PAD_BUTTONS",
    "Actions",
    "Binding",
    "Controls",
    "Input",
    "InputMap",
    "key_name",
]
