from talos.host.detail import Detail


def settle(detail, full_size_ms, rows=720):
    scales = []
    for _ in range(200):
        detail.observe(8 + full_size_ms * detail.scale**2, rows)
        scales.append(detail.scale)
    assert len(set(scales[100:])) == 1, "the picture flickers between two sizes"
    return scales[-1]


def test_a_slow_machine_draws_fewer_pixels_until_the_scene_gets_lighter():
    detail = Detail()
    assert (settle(detail, 10), settle(detail, 100), settle(detail, 10)) == (1, 0.5, 1)


def test_the_picture_never_gets_too_coarse_to_play():
    assert settle(Detail(), 5000, rows=360) * 360 >= 280


def test_one_slow_frame_changes_nothing():
    detail = Detail()
    for ms in [900, *[10] * 7]:
        detail.observe(ms, 720)
    assert detail.scale == 1
