"""Every scenario that is swept."""

from . import (disk_scenarios, goal_scenarios, own_files, project_scenarios, recovery_scenarios,
               scenarios, shell_scenarios, uninstall_scenarios, up_scenarios, windows_scenarios)

SCENARIOS = (scenarios.SCENARIOS + own_files.SCENARIOS + goal_scenarios.SCENARIOS
             + shell_scenarios.SCENARIOS + project_scenarios.SCENARIOS
             + uninstall_scenarios.SCENARIOS + up_scenarios.SCENARIOS + disk_scenarios.SCENARIOS
             + windows_scenarios.SCENARIOS + recovery_scenarios.SCENARIOS)
