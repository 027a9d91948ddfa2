/* `install` has two parts, the Python packages and then the toolkit, and one verdict. */
#pragma once

#include "shared/checks/finding.h"
#include "shared/cli/cli.h"
#include "shared/install/install.h"

typedef struct {
    const Invocation *invocation;
    RunOptions options;
    Steps all_steps;
    const char *environment;
    Findings checks;          /* Those that closed the framework's part. */
    const char *how_to_start; /* Where that is not by activation. */
    bool has_measured;        /* A part has got as far as its goal. */
} InstallRun;

/* Reads the options and gathers the facts. `typed_environment` may be NULL. */
Error install_read_request(const Invocation *invocation, const char *typed_environment,
                           InstallRequest *request);

ExitCode install_carry_out(InstallRun *run, Steps steps, Goal goal);

/* The part for frameworks, other packages and projects. */
ExitCode install_packages(InstallRun *run);

void tell_how_to_activate(const char *root);

/* As record_profile. Windows itself has no profile. */
void record_target(const char *environment);
