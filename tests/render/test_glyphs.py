from talos.render.glyphs import Atlas, Face


def texels(atlas, glyph):
    return atlas.pixels[glyph.y : glyph.y + glyph.height, glyph.x : glyph.x + glyph.width].astype(int)


def test_a_glyph_is_painted_once_and_its_outline_surrounds_it():
    atlas = Atlas()
    glyph, version = atlas.glyph(Face(24, outline=2), "é"), atlas.version
    letter, outlined = texels(atlas, glyph).sum(axis=(0, 1))
    assert outlined > 1.5 * letter > 0
    assert (atlas.glyph(Face(24, outline=2), "é"), atlas.version) == (glyph, version)


def test_a_space_takes_room_in_a_line_but_has_no_quad():
    (tight, narrow), (loose, wide) = (Atlas().line(Face(20), text) for text in ("ab", "a b"))
    assert (len(tight), len(loose), wide > narrow) == (2, 2, True)


def test_glyphs_stay_put_as_the_atlas_grows_until_it_is_tidied():
    atlas = Atlas()
    first = atlas.glyph(Face(20), "g")
    before = texels(atlas, first)
    assert not atlas.tidy()
    for pixels in range(1500, 1700, 50):
        atlas.glyph(Face(pixels), "W")
    assert (texels(atlas, first) == before).all()
    assert atlas.tidy()
    assert not atlas.pixels.any()
