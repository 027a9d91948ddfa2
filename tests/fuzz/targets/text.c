/* Encodings, quoting, versions and what people type. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/targets/promises.h"

#include "shared/base/quote.h"
#include "shared/base/requirement.h"
#include "shared/base/size.h"
#include "shared/base/unicode.h"
#include "shared/base/version.h"
#include "shared/base/wrap.h"
#include "shared/cli/cli.h"
#include "shared/compat/driver.h"
#include "shared/plan/plan.h"
#include "shared/recovery/addresses.h"
#include "shared/steps/diff.h"
#include "wsl/shell/words.h"

#include <string.h>

/* Also all that is read of the output of wsl.exe and cmd.exe. */
FUZZ_TARGET(unicode)
{
    const char *text = unicode_decode_file(input);
    REQUIRE(unicode_is_valid_utf8(bytes_of(text)));
    REQUIRE(unicode_is_valid_utf8(bytes_of(unicode_decode_output(input))));
    Bytes wide = unicode_encode(text, ENCODING_UTF16LE_BOM);
    REQUIRE(str_eq(unicode_decode(wide, ENCODING_UTF16LE_BOM), text));
    require_safe_for_terminal(unicode_visible(input.data));
    REQUIRE(unicode_width(text) <= strlen(text));
    Bytes back;
    REQUIRE(bytes_from_hex(bytes_to_hex(input), &back) && bytes_eq(back, input));
    bytes_from_hex(input.data, &back);
}

static void require_one_word(const char *quoted, const char *word)
{
    Commands commands = shell_commands(quoted);
    REQUIRE(commands.count == 1 && commands.items[0].count == 1);
    REQUIRE(str_eq(shell_expand(commands.items[0].items[0], STRLIST("HOME=/home")), word));
}

FUZZ_TARGET(quoting)
{
    const char *word = input.data;
    require_one_word(quote_posix(word), word);
    require_one_word(quote_any_shell(word), word);
    REQUIRE(strlen(quote_powershell(word)) >= strlen(word));
    REQUIRE(strlen(quote_windows_argument(word)) >= strlen(word));
    REQUIRE(strlen(url_without_password(word)) <= strlen(word));
    const char *shared = address_to_share(word);
    REQUIRE(shared == word || address_is_withheld(shared));
    REQUIRE(str_eq(address_to_share(shared), shared));
    address_secrets(word);
    addresses_in(word);
    text_to_share(word);
}

/* A .po file, whose text is also wrapped. */
FUZZ_TARGET(catalogue)
{
    messages_use(input.data);
    REQUIRE(*message_translated("Line %d: %s"));
    const char *text = str_replace(unicode_decode_file(input), "\n", " ");
    StrList lines = wrap_text(text, input.size % 80);
    REQUIRE(str_eq(str_replace(str_join(lines, ""), " ", ""), str_replace(text, " ", "")));
}

FUZZ_TARGET(versions)
{
    const char *a = take_line(&input);
    const char *b = take_line(&input);
    REQUIRE(version_compare(a, b) == -version_compare(b, a));
    REQUIRE(version_is_of(a, a) == version_is_valid(a));
    version_is_between(a, b, input.data);
    version_satisfies(a, requirement_parse(b).specifier);
    driver_highest_cuda(driver_from_windows_version(a));
    toolkit_fit(a, b);
    str_nearest(a, STRLIST(b));
}

FUZZ_TARGET(sizes)
{
    long long bytes = 0;
    long long again = 0;
    if (size_from_typed(input.data, 32 * GIB, &bytes))
        return;
    REQUIRE(bytes >= 0 && bytes % MIB == 0);
    REQUIRE(!size_from_typed(size_literal(bytes), 0, &again) && again == bytes);
}

/* Before, after and now. */
FUZZ_TARGET(diff)
{
    Bytes before = take_part(&input);
    Bytes after = take_part(&input);
    StrList missed = {0};
    REQUIRE(diff_lines(after, after).count == 0);
    diff_lines(before, after);
    diff_revert(before, after, input, &missed);
    REQUIRE(bytes_eq(diff_revert(after, after, input, &missed), input));
}

/* One word a line. */
FUZZ_TARGET(command_line)
{
    Invocation invocation;
    Invocation again;
    if (cli_parse(str_lines(input.data), &invocation) || !invocation.command)
        return;
    /* A command that is passed on must mean the same on the other side. */
    StrList words = invocation_words(&invocation);
    REQUIRE(!cli_parse(words, &again) && again.command == invocation.command);
    REQUIRE(str_eq(str_join(invocation_words(&again), "\n"), str_join(words, "\n")));
    invocation_text(&invocation);
    if (strlist_has(STRLIST("plan", "explain"), invocation.command->name) ||
        has_option(&invocation, OPTION_HELP))
        cli_main(words);
    require_safe_for_terminal(machine_printed());
}

/* A driver, a capability, and then the wishes. */
FUZZ_TARGET(plan)
{
    Constraints constraints = {.system = input.size % (TARGET_WINDOWS + 1),
                               .driver = take_line(&input)};
    constraints.driver_cuda = driver_highest_cuda(constraints.driver);
    constraints_add_gpu(&constraints, take_line(&input));
    Wishes wishes;
    VersionPlan plan;
    if (wishes_parse(str_split(input.data, " \n"), &wishes) ||
        plan_solve(&wishes, &constraints, &plan))
        return;
    plan_commands(&wishes, &plan, &constraints);
    plan_notes(&wishes, &plan, &constraints);
}
