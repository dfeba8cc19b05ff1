"""The puppet that the measures are tried on."""

import numpy as np
import pytest

from tests.puppet import Puppet


@pytest.fixture
def puppet(project):
    """It has three clips for its head: Nod meets itself, Look ends 60° from where it began, and Aside holds 90°."""
    nod = {"Head": lambda phase: 20 * np.sin(2 * np.pi * phase)}
    made = Puppet(project).clip("Nod", **nod).clip("Look", Head=lambda phase: 60 * phase)
    return made.clip("Aside", Head=lambda phase: 90)
