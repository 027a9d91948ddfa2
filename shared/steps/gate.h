/* The one gate for .wslconfig. It judges the bytes that would be written, not the command that
 * made them, because mending one line can wake another. */
#pragma once

#include "shared/conf/parse.h"
#include "shared/facts/host.h"

typedef struct {
    const char *key;
    const char *reason;
} GateQuestion;

typedef struct {
    StrList refusals;
    LIST(GateQuestion) questions; /* Each needs a consent of its own, which --yes does not give. */
    StrList remarks;
} GateVerdict;

/* Whether --allow names its key. */
bool gate_is_allowed(const GateQuestion *question, StrList allowed);

/* `asked` names the keys that the user is changing on purpose. `machine` was probed for `after`. */
GateVerdict gate_judge(const Conf *before, const Conf *after, StrList asked,
                       const Machine *machine);
