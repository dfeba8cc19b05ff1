"""The art in the repository is what the scripts in art/ make."""

import io
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
import soundfile
from PIL import Image

from talos.animation.rig import rig_of
from talos.animation.sampling import sample
from talos.assets.store import Assets

ROOT = Path(__file__).parents[2]
LARGEST = 256 * 1024


@pytest.fixture(scope="module", autouse=True)
def _art_is_importable():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT)
        patch.delitem(sys.modules, "art", raising=False)  # pytest may have given that name to this folder
        yield


def same_picture(made, kept):
    """Another machine's arithmetic may round a few pixels the other way."""
    one, other = (np.asarray(Image.open(io.BytesIO(data)).convert("RGBA"), int) for data in (made, kept))
    return one.shape == other.shape and (one != other).mean() < 0.001 and abs(one - other).max() <= 3


def same_sound(made, kept):
    """Another version of the encoder loses other details."""
    one, other = (soundfile.read(io.BytesIO(data))[0] for data in (made, kept))
    return one.shape == other.shape and (one - other).std() < 0.3 * other.std()


def corners(path):
    """Return each part's material and textures, and all that is known of each corner of its triangles."""
    assets = Assets(path.parent)
    primitives = [part.primitive for part in assets.model(path.name).parts]
    assert not assets._warnings
    found = []
    for each in primitives:
        columns = [array for array in (each.positions, each.normals, each.colors, *each.uvs) if array is not None]
        texture = each.surface.base_color
        found.append(((each.surface.material, texture and texture.image.name), np.hstack(columns)[each.indices]))
    return found


def motions(path):
    """Return each clip's name, and the matrices of its joints at a few times."""
    rig = rig_of(Assets(path.parent).model(path.name))
    return {name: sample(rig, n, np.linspace(0, rig.durations[n], 7)).matrices for name, n in rig.clips.items()}


def same_motions(made, kept):
    one, other = motions(made), motions(kept)
    return list(one) == list(other) and all(np.allclose(one[name], other[name], atol=1e-3) for name in one)


def same_model(made, kept):
    one, other = corners(made), corners(kept)
    looks_alike = [(look, rows.shape) for look, rows in one] == [(look, rows.shape) for look, rows in other]
    return looks_alike and all(abs(a - b).max() < 1e-3 for (_, a), (_, b) in zip(one, other, strict=True))


def stale(files, scratch):
    """Return the names of the files whose content on disk is not what was made."""
    for path, content in files.items():
        (scratch / path.name).write_bytes(content)

    def same(path):
        if not path.exists() or path.read_bytes() == files[path]:
            return path.exists()
        if path.suffix == ".glb":
            return same_model(scratch / path.name, path) and same_motions(scratch / path.name, path)
        if path.suffix == ".ogg":
            return same_sound(files[path], path.read_bytes())
        if path.suffix == ".png":
            return same_picture(files[path], path.read_bytes())
        return path.read_bytes().splitlines() == files[path].splitlines()

    return [path.name for path in files if not same(path)]


def test_the_committed_art_is_small_and_is_what_the_scripts_make(tmp_path):
    art, everything = import_module("art"), {}
    for name in art.SCRIPTS:
        files = art.made_by(name)
        assert stale(files, tmp_path) == [], f"run: python -m art {name}"
        everything |= files
    kept = [*ROOT.glob("games/*/assets/*"), *ROOT.glob("games/*/sounds/*")]
    assert [path for path in kept if path not in everything] == []
    assert [path for path, content in everything.items() if len(content) > LARGEST] == []


def test_a_changed_model_or_picture_is_noticed_and_another_encoding_is_not(tmp_path):
    glb, shapes, pictures = (import_module(f"art.{name}") for name in ("glb", "shapes", "pictures"))
    kept, scratch, box, grey = tmp_path / "kept", tmp_path / "scratch", shapes.box(1, 1, 1), np.full((8, 8, 3), 0.4)
    kept.mkdir()
    scratch.mkdir()
    (kept / "box.glb").write_bytes(glb.model((glb.MATTE, box)))
    Image.open(io.BytesIO(pictures.png(grey))).save(kept / "grey.png", compress_level=0)

    def changed(shape, pixels):
        return stale(
            {kept / "box.glb": glb.model((glb.MATTE, shape)), kept / "grey.png": pictures.png(pixels)}, scratch
        )

    assert changed(box.at(0.0002), grey) == []
    assert changed(box.at(0.01), grey + 0.02) == ["box.glb", "grey.png"]


def test_a_sound_always_gives_the_same_file_and_a_changed_one_is_noticed():
    synth = import_module("art.synth")
    once, again, higher = (synth.ogg(synth.bell(note, 0.3), 0.5) for note in (72, 72, 73))
    assert once == again and same_sound(once, again) and not same_sound(once, higher)


def test_no_sound_is_faint_or_loud_and_none_clicks_where_it_ends_or_loops():
    paths = [*ROOT.glob("games/*/sounds/*"), *ROOT.glob("talos/cli/templates/*/sounds/*")]
    waves = {path: soundfile.read(path)[0] for path in paths}
    assert waves and [path for path, wave in waves.items() if not 0.04 < abs(wave).max() < 0.6] == []
    assert [path for path, wave in waves.items() if abs(wave[0] - wave[-1]) > abs(np.diff(wave)).max()] == []


@pytest.mark.parametrize("name", ["hero", "guard"])
def test_a_planted_foot_keeps_its_place_on_the_ground_at_the_speed_that_its_gait_is_for(name):
    rig = rig_of(Assets(ROOT / "games/courtyard/assets").model(f"{name}.glb"))
    for clip, gait in getattr(import_module("art.people"), f"{name.upper()}_GAITS").items():
        times = gait.seconds * (0.75 + gait.stance * np.linspace(-0.4, 0.4, 30))
        ankle = sample(rig, rig.clips[clip], times).matrices[:, rig.names.index("right-foot"), :, 3]
        assert np.ptp(ankle - np.outer(times, (0, 0, gait.speed)), axis=0).max() < 0.005, clip


def test_the_writer_can_give_a_model_a_skin_and_a_clip(tmp_path):
    glb, box = import_module("art.glb"), import_module("art.shapes").box(1, 1, 1)
    file, count = glb.Glb(), 3 * len(box.points)
    binding = {"JOINTS_0": np.zeros((count, 4), np.uint8), "WEIGHTS_0": np.tile(np.float32([1, 0, 0, 0]), (count, 1))}
    bone, mesh = (
        file.add("nodes", name="bone"),
        file.add("meshes", primitives=[file.primitive(glb.MATTE, box, **binding)]),
    )
    body = file.add("nodes", mesh=mesh, skin=file.add("skins", joints=[bone]))
    keys = {"input": file.accessor(np.float32([0, 1])), "output": file.accessor(np.float32([[0, 0, 0], [0, 1, 0]]))}
    rise = {"sampler": 0, "target": {"node": bone, "path": "translation"}}
    file.add("animations", name="hop", samplers=[keys], channels=[rise])
    (tmp_path / "hopper.glb").write_bytes(file.encode([bone, body]))
    model = Assets(tmp_path).model("hopper.glb")
    assert (len(model.skins), len(model.clips)) == (1, 1)
