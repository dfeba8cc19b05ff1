def test_a_sound_project_passes(cli, yard):
    result = cli("check", yard)
    assert (result.exit_code, result.stderr) == (0, "") and "no problems" in result.stdout


def test_every_problem_is_listed(cli, yard):
    scene = yard / "scenes" / "main.scene.json"
    scene.write_text(scene.read_text().replace('"light"', '"lihgt"'))
    (yard / "behaviors" / "chute.py").write_text("import talos\nclass Chute(talos.Behavior)\n")
    result = cli("check", yard)
    assert result.exit_code == 1
    assert all(words in result.stderr for words in ('did you mean "light"', "chute.py:2", "2 problems"))
