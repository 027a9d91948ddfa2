"""Every scenario that is swept."""

from . import own_files, scenarios

SCENARIOS = scenarios.SCENARIOS + own_files.SCENARIOS
