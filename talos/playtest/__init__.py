"""Bots that play a game, and checks that watch them."""

from talos.playtest.campaign import Progress, playtest
from talos.playtest.report import Finding, LostRun, Report

__all__ = ["Finding", "LostRun", "Progress", "Report", "playtest"]
