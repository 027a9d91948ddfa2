/* What `build --check` says. */
#pragma once

#include "shared/checks/checks.h"
#include "shared/cli/cli.h"

/* The command that installs a published wheel of this release, if one suits this machine; else
 * NULL. */
const char *ready_wheel_command(const Facts *facts);

/* The commands of all findings, then the build as it must be asked for afterwards. */
StrList clearing_script(const Invocation *invocation, const Facts *facts, Findings findings);

/* Wraps the lines so that they can be pasted: the first failure ends them, and not the terminal. */
const char *pasteable(StrList lines);

void print_ready_wheel(const Facts *facts);
void print_build_findings(const Invocation *invocation, const Facts *facts, Findings findings);
json_t *build_findings_to_json(const Invocation *invocation, const Facts *facts, Findings findings);
