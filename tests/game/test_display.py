def test_a_rewind_reads_full_screen_as_it_was_and_does_not_switch_it(game):
    def options(game, dt):
        if game.frame == 2:
            game.display.fullscreen = True
        game.hud["full"] = game.display.fullscreen

    game.add_system(options)
    game.step(10)
    game.display.fullscreen = False
    game.rewind(4)
    assert game.hud["full"] and not game.display.fullscreen
