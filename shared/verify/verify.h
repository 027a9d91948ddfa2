/* Real work on the GPU. Each part is a child process with a deadline, which tells how far it got in
 * lines such as "wslcuda:stage run". */
#pragma once

#include "shared/checks/finding.h"
#include "shared/os/task.h"
#include "shared/side.h"

/* The files in programs/. */
extern const char embedded_black_scholes_ptx[], embedded_squares_cu[], embedded_train_py[],
    embedded_try_package_py[];

/* Gathers the facts, then tries all that is there, one after another, in the user's own settings.
 */
Error verify_facts(const StatusScope *scope, Facts *facts);

/* Builds verify's program with this toolkit, and does not run it. */
Trial trial_of_compiling(const DistroFacts *distro, const Toolkit *toolkit);

/* The child's own work: runs this PTX on that GPU, and compares it with the CPU. */
void kernel_run(const char *library, const char *ptx, int ordinal);

typedef struct {
    float spot, strike, years;
} OptionTerms;

typedef struct {
    float call, put;
} OptionPrices;

OptionPrices black_scholes(OptionTerms option, double rate, double volatility);
