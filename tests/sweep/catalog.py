"""Every scenario that is swept."""

from . import goal_scenarios, own_files, scenarios

SCENARIOS = scenarios.SCENARIOS + own_files.SCENARIOS + goal_scenarios.SCENARIOS
