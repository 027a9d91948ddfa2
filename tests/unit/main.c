/* Usage: unit_tests SCRATCH_FOLDER [PARTS PART], run in tests/. With the two numbers it runs every
 * PARTS-th test, from test number PART on, so that several processes can share the work. */
#include "tests/unit/test.h"

#include "shared/base/json.h"
#include "shared/base/unicode.h"
#include "shared/os/files.h"

#include <stdio.h>

typedef struct {
    const char *name;
    void (*run)(void);
} Test;

static LIST(Test) tests;
static const char *scratch, *current, *context;
static bool current_failed;

void test_register(const char *name, void (*run)(void))
{
    *LIST_ADD(tests) = (Test){name, run};
}

void test_expect(bool holds, const char *file, int line, const char *problem)
{
    if (holds)
        return;
    current_failed = true;
    printf("\n%s:%d: %s [%s]: %s\n", path_name(file), line, current, unicode_visible(context),
           unicode_visible(problem));
}

void test_expect_number(long long actual, long long expected, const char *file, int line)
{
    test_expect(actual == expected, file, line,
                str_format("got %lld, expected %lld", actual, expected));
}

void test_expect_text(const char *actual, const char *expected, bool as_part, const char *file,
                      int line)
{
    bool holds =
        as_part ? str_contains(actual, expected) : !actual == !expected && str_eq(actual, expected);
    test_expect(holds, file, line,
                str_format("got \"%s\", expected \"%s\"", actual ? actual : "(null)",
                           expected ? expected : "(null)"));
}

void test_context(const char *text)
{
    context = text;
}

const char *test_folder(void)
{
    const char *folder = path_join(scratch, str_format("Zoë 王 %.8s", random_id()));
    EXPECT(folder_make_all(folder).code == OS_OK);
    return folder;
}

const char *test_file(const char *name, const char *content)
{
    const char *path = path_join(test_folder(), name);
    EXPECT(os_write_file(path, bytes_of(content), OS_WRITE_QUICK).code == OS_OK);
    return path;
}

StrList test_child(const char *behaviour)
{
    StrList argv = os_self_command();
    strlist_extend(&argv, STRLIST("--child", behaviour));
    return argv;
}

static int act_as_child(const char *behaviour)
{
    if (str_eq(behaviour, "crash"))
        __builtin_trap();
    while (str_eq(behaviour, "hang"))
        os_idle(1000);
    while (str_eq(behaviour, "flood"))
        os_write_stream(OS_STDOUT,
                        "0123456789012345678901234567890123456789012345678901234567890123456789\n");
    os_write_stream(OS_STDOUT, str_or(os_variable("TEST_VALUE"), "unset"));
    os_write_stream(OS_STDERR, "errors");
    return 7;
}

int main(int argc, char **argv)
{
    if (argc > 2 && str_eq(argv[1], "--child"))
        return act_as_child(argv[2]);
    long long parts = 1;
    long long part = 1;
    if (argc != 2 && (argc != 4 || !str_to_number(argv[2], &parts) ||
                      !str_to_number(argv[3], &part) || part < 1 || part > parts))
        return 2;
    scratch = argv[1];
    json_use_arena();
    int failed = 0;
    int count = 0;
    for (size_t i = (size_t)part - 1; i < tests.count; i += (size_t)parts, count++) {
        const Test *test = &tests.items[i];
        current = test->name;
        context = "";
        current_failed = false;
        test->run();
        failed += current_failed;
        fflush(stdout);
    }
    printf("unit tests passed %d, failed %d\n", count - failed, failed);
    return failed > 0;
}
