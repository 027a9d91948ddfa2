#include "tests/unit/test.h"

#include "wsl/shell/statement.h"
#include "wsl/shell/unlist.h"

static const char *with_name(const char *text)
{
    return str_replace(text, "L", "LD_LIBRARY_PATH");
}

TEST(an_item_leaves_its_statement_and_the_rest_stays)
{
    /* The statement, the value before and after it, and the edit. */
    static const char *const cases[][4] = {
        {"export L=/stubs", "", "/stubs", "(idle)"},
        {"export L=$UNKNOWN/x:$L", "/old", "/stubs:/old", "(idle)"},
        {"  export L=/stubs${L:+:$L}", "", "/stubs", "(idle)"},
        {"export L=\"/a:/stubs:$L\" # why", "", "/a:/stubs:", "export L=\"/a:$L\" # why"},
        {"export L=/a:/stubs${L:+:$L}", "/old", "/a:/stubs:/old", "export L=/a${L:+:$L}"},
        {"export L=${L:+$L:}/stubs:/b", "/old", "/old:/stubs:/b", "export L=${L:+$L:}/b"},
        {"L=$X:$Y:$L", "/stubs", "/stubs:/y:/stubs", "L=$Y:$L"},
        {"L=$L:$(dirname \"a:b\"):/z", "/old", "/old:/stubs:/z", "L=$L:/z"},
        {"L=$S:$MANY", "", "/stubs:/a:/b", "L=$MANY"},
        {"export A=1 L=/stubs", "", "/stubs", "export A=1 L=\"${L-}\""},
        {"test -d /x &&\n  L=/stubs:/b", "", "/stubs:/b", "test -d /x &&\n  L=/b"},
        {"export L=/a:\\\n/stubs:\\\n$L", "", "/a:/stubs:", "export L=/a:\\\n$L"},
        {"set -gx L /a /stubs $L", "/old", "/a:/stubs:/old", "set -gx L /a  $L"},
        {"setenv L /a:/stubs", "", "/a:/stubs", "setenv L /a"},
        {"export L=/stubs2", "", "/stubs2", "(none)"},
        {"export L=/a:$L", "/stubs", "/a:/stubs", "(none)"},
        {"export L=$MANY", "", "/a:/stubs", "(none)"},
        {"export L=$1:$L", "", "/stubs:", "(none)"},
        {"export L=\"/stubs:/a\":/b", "", "/stubs:/a:/b", "(none)"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Assignment run = {.name = with_name("L"), .before = cases[i][1], .after = cases[i][2]};
        Unlisted edit =
            statement_without(with_name(cases[i][0]), &run, STRLIST("/stubs"), STRLIST("S=/stubs"));
        test_context(cases[i][0]);
        EXPECT_TEXT(edit.is_idle ? "(idle)" : str_or(edit.text, "(none)"), with_name(cases[i][3]));
    }
}

TEST(any_of_its_lines_finds_a_statement)
{
    const char *text = "# no \\\na \\\nb &&\nc\r\nd";
    EXPECT_TEXT(statement_at(text, 1).text, "# no \\");
    for (int line = 2; line <= 4; line++) {
        EXPECT_TEXT(statement_at(text, line).text, "a \\\nb &&\nc");
        EXPECT_NUMBER(statement_at(text, line).line, 2);
    }
    EXPECT_TEXT(text + statement_at(text, 5).start, "d");
    EXPECT(!statement_at(text, 6).text && !statement_at(text, 0).text);
}
