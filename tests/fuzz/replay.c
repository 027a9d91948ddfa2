/* Usage: fuzz_replay [TARGET FILE...]. Runs a target on each file, with any compiler. Without
 * arguments, it lists the targets. */
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    static char input[1 << 20];
    FuzzTarget *target = fuzz_start(argc > 1 ? argv[1] : NULL);
    for (int i = 2; i < argc; i++) {
        fprintf(stderr, "%s\n", argv[i]);
        FILE *file = fopen(argv[i], "rb");
        REQUIRE(file);
        size_t size = fread(input, 1, sizeof input, file);
        fclose(file);
        fuzz_run(target, input, size);
    }
    printf("replayed %d\n", argc - 2);
    return 0;
}
