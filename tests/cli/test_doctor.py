import sys

import pytest

import talos

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there can a variable hide the display or OpenGL")


def verdicts(process):
    return {line.split()[1]: line for line in process.communicate()[0].splitlines()}


def test_a_machine_with_no_display_is_told_how_to_get_pictures(start):
    found = verdicts(start("-m", "talos", "doctor"))
    assert talos.__version__ in found["Talos"] and found["Physics"].startswith("ok")
    assert found["Window"].startswith("missing") and "--record" in found["Window"]


def test_a_machine_with_no_opengl_fails_and_is_told_what_to_install(start, tmp_path):
    doctor = start("-m", "talos", "doctor", __EGL_VENDOR_LIBRARY_DIRS=str(tmp_path))
    assert "libegl1" in verdicts(doctor)["OpenGL"] and doctor.returncode == 1
