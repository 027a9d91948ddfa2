#include "verify/verify.h"

#include "base/quote.h"
#include "os/console.h"
#include "python/environment.h"
#include "report/report.h"

Findings verify_and_tell(const char *root)
{
    Facts *facts = mem_alloc(sizeof *facts);
    Error error = verify_facts(&(StatusScope){.environment = root, .in_new_terminal = true}, facts);
    if (error) {
        print_error("%s", error);
        return (Findings){0};
    }
    Findings findings = checks_run_only(facts, CHECK_TRIAL);
    print("\n");
    report_print(facts, findings, false);
    print(environment_at(root).kind == ENV_CONDA ? TR("\nTo use it: conda activate %s\n")
                                                 : TR("\nTo use it: source %s/bin/activate\n"),
          quote_posix(root));
    return findings;
}
