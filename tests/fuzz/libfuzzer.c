/* libFuzzer's entry. The variable FUZZ_TARGET names the target. */
#include "tests/fuzz/fuzz.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FuzzTarget *target;
    if (!target)
        target = fuzz_start(getenv("FUZZ_TARGET"));
    fuzz_run(target, data, size);
    return 0;
}
