#include "tests/unit/test.h"

#include "shared/base/quote.h"
#include "shared/os/task.h"
#include "tests/unit/chance.h"
#include "wsl/os/linux.h"

static void expect_round_trip(const char *shell, const char *(*quote)(const char *))
{
    Chance chance = {6};
    StrList words = STRLIST("=a", "line\nbreak");
    for (int round = 0; round < 1000; round++)
        strlist_add(&words, chance_word(&chance));
    const char *script = str_format("printf '%%s|' %s", quote_all(words, quote));
    const char *program = os_find_program(shell, SYSTEM_PATH);
    Task task = task_run(
        &(OsCommand){.argv = STRLIST(str_or(program, shell), test_file("script", script)),
                     .folder = test_folder(),
                     .environment = STRLIST(str_format("HOME=%s", test_folder()), "LC_ALL=C.UTF-8",
                                            "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")});
    test_context(shell);
    EXPECT(task_succeeded(&task));
    EXPECT(bytes_eq(task.state.output, bytes_of(str_format("%s|", str_join(words, "|")))));
}

TEST(any_word_survives_the_real_shells)
{
    StrList shells = STRLIST("sh", "bash", "zsh");
    FOR_EACH (const char *, shell, shells) {
        expect_round_trip(*shell, quote_posix);
        expect_round_trip(*shell, quote_any_shell);
    }
    expect_round_trip("fish", quote_any_shell);
}
