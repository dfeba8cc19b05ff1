"""`talos replay`: runs a replay again, and says whether the game still plays as it did."""

from pathlib import Path

import click


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.argument("file", type=click.Path(path_type=Path))
def replay(path: Path, file: Path) -> None:
    """Check that a game still plays a replay as it was recorded.

    PATH is the game, as `talos run` took it. The status is 1, with the first frame, entity and field that differ,
    if it does not match.
    """
    from talos.game.history.playback import Playback
    from talos.game.history.replay import Replay
    from talos.host.launch import running
    from talos.host.replays import report

    recorded = Replay.load(file)
    with running(path, recorded.seed, replaying=True) as runner:
        playback = Playback(runner.game, recorded)
        try:
            while not (playback.done or playback.explained or runner.stopped):
                runner._advance(1)
        except Exception:
            known = playback.done and playback.crash
            click.echo(f"{file} crashes at frame {runner.game.frame}{', as it did' if known else ''}.", err=True)
            raise
        finally:
            if diverged := report(playback, file):
                click.echo(diverged, err=True)
    if diverged:
        raise SystemExit(1)
    if not playback.done:
        raise KeyboardInterrupt
    click.echo(f"{file} matches: {playback.played} tick{'s' * (playback.played != 1)}")
    if playback.crash:
        click.echo(f"It no longer ends in this crash: {playback.crash}")
