"""`report.html`: one file with no script, in which all that a game says stays text."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template

from talos.playtest.maps import data_url, map_of
from talos.playtest.report import Finding, Report, counted
from talos.playtest.spec import Stretch
from talos.playtest.workers.messages import Chart

_HERE = Path(__file__).parent


def page_of(
    report: Report,
    evidence: Mapping[str, bytes],
    trail: Sequence[Stretch],
    charts: Mapping[str | None, Chart],
    path: str,
) -> str:
    """Return the page. `path` is the game, as a command would name it."""
    numbered = list(enumerate(report.findings, 1))
    bots = sorted({stretch.bot for stretch in trail})
    maps = []
    for scene in dict.fromkeys([*(each.scene for each in trail), *(each.scene for each in report.findings)]):
        here = [(number, each) for number, each in numbered if each.scene == scene]
        svg = map_of(charts[scene], [each for each in trail if each.scene == scene], here, bots)
        view = "from the front" if charts[scene].planar else "from above, with -Z at the top; higher is darker"
        maps.append(f"<figure>{svg}<figcaption>{escape(scene or report.game)}, {view}</figcaption></figure>")
    return Template((_HERE / "page.html").read_text(encoding="utf-8")).substitute(
        style=(_HERE / "page.css").read_text(encoding="utf-8"),
        game=escape(report.game),
        mood="clean" if report.clean else "faulty",
        verdict=verdict_of(report),
        seed=report.seed,
        goals=escape(", ".join(report.goals)) or "none",
        bots="".join(
            f'<label class="bot{number}"><input type="checkbox" checked>{escape(bot)}</label>'
            for number, bot in enumerate(bots)
        ),
        maps="\n".join(maps),
        findings="\n".join([*(_card(*each, report, evidence, path) for each in numbered), *_losses(report)]),
    )


def verdict_of(report: Report) -> str:
    """Return the report in a line."""
    found = counted(len(report.findings), "finding") if report.findings else "No findings"
    part = "" if report.finished == report.runs else f"{report.finished:,} of "
    return f"{found} in {part}{counted(report.runs, 'run')}, {report.played:,.0f} s of play"


def place_of(finding: Finding) -> str:
    return f"frame {finding.frame}, at ({', '.join(f'{each:z.1f}' for each in finding.position)})"


def _card(number: int, finding: Finding, report: Report, evidence: Mapping[str, bytes], path: str) -> str:
    scene = f", in {escape(finding.scene)}" if finding.scene else ""
    met = f"{len(finding.runs):,} of {counted(report.finished, 'run')}"
    parts = [
        f'<article id="finding-{number}"><h2><span>{number}</span>{finding.code}</h2>',
        f'<p class="message">{escape(finding.message)}</p>',
        f'<p class="aside">Run {finding.run}, {place_of(finding)}{scene}. Met in {met}.</p>',
    ]
    if finding.picture:
        parts.append(f'<img alt="The game at frame {finding.frame}" src="{data_url(evidence[finding.picture])}">')
    if finding.replay:
        link = f'<a href="{finding.replay}">{finding.replay}</a>'
        parts.append(f"<pre>talos run {escape(shlex.quote(path))} --replay <i>DIR</i>/{link}</pre>")
    if finding.lacking:
        parts.append(f'<p class="aside">{escape(finding.lacking)}</p>')
    return "\n".join([*parts, "</article>"])


def _losses(report: Report) -> Iterator[str]:
    for warning in report.warnings:
        yield f'<article><h2>Warning</h2><p class="message">{escape(warning)}</p></article>'
    for lost in report.lost:
        yield f"<article><h2>Run {lost.run} did not finish</h2><pre>{escape(lost.reason)}</pre></article>"
