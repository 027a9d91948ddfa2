#include "tests/unit/test.h"

#include "shared/conf/mend.h"
#include "shared/steps/diff.h"

static const char *mended(ConfDialect dialect, const char *text, MendOptions options)
{
    Bytes once;
    Bytes twice;
    test_context(text);
    EXPECT(!conf_mend(dialect, bytes_of(text), options, &once));
    EXPECT(!conf_mend(dialect, once, options, &twice) && bytes_eq(once, twice));
    return mem_copy(once.data, once.size);
}

TEST(what_is_plainly_meant_is_mended)
{
    static const char *const cases[][2] = {
        {"[wsl2]\r\nmemory=8 gb\r\n", "[wsl2]\r\nmemory=8GB\r\n"},
        {"[wsl2]\nmemory=1.5GB ; why\n", "[wsl2]\nmemory=1536MB # why\n"},
        {"; note\n[wsl2]\nswap=0\n", "# note\n[wsl2]\nswap=0\n"},
        {"\u3010wsl2\u3011\nmemory\uFF1D8GB\n", "[wsl2]\nmemory=8GB\n"},
        {"[wsl2]\n\u00A0 \u00A0memory=8 gb\n", "[wsl2]\nmemory=8GB\n"},
        {"[wsl2]\nswap=1GB\nswap=2GB\n", "[wsl2]\nswap=1GB\n# swap=2GB\n"},
        {"[wsl2]\nswapFile=D:\\wsl\\swap.vhdx\n", "[wsl2]\nswapFile=D:\\\\wsl\\\\swap.vhdx\n"},
        {"[wsl2]\r\n memory = 8GB\n", "[wsl2]\r\n memory = 8GB\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_TEXT(mended(CONF_WSLCONFIG, cases[i][0], (MendOptions){0}), cases[i][1]);
}

TEST(a_guess_is_made_only_when_allowed)
{
    static const char *const cases[][2] = {{"[wsl2]\nmemory=8\n", "memory=8GB"},
                                           {"[wsl2]\nmemroy=8GB\n", "\nmemory=8GB"},
                                           {"[wsl2]\nwhat is this\n", "# what is this"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT_TEXT(mended(CONF_WSLCONFIG, cases[i][0], (MendOptions){0}), cases[i][0]);
        EXPECT_PART(mended(CONF_WSLCONFIG, cases[i][0], (MendOptions){.may_guess = true}),
                    cases[i][1]);
    }
}

TEST(mending_does_not_wake_a_boot_command_unasked)
{
    StrList asleep = STRLIST("; note\n[boot]\ncommand=reboot\n", "\uFEFF[boot]\ncommand=reboot\n",
                             "[boot]\n\u00A0command=reboot\n");
    FOR_EACH (const char *, text, asleep) {
        EXPECT_TEXT(mended(CONF_WSL_CONF, *text, (MendOptions){0}), *text);
        const char *named = mended(CONF_WSL_CONF, *text, (MendOptions){.may_guess = true});
        EXPECT(!str_eq(named, *text) && str_ends(named, "[boot]\ncommand=reboot\n"));
    }
}

TEST(stray_byte_order_marks_are_all_removed)
{
    static const char *const marked[] = {"\uFEFF\uFEFF[wsl2]\nswap=0\n",
                                         "\uFEFF\uFEFF\uFEFF[wsl2]\nswap=0\n",
                                         "[wsl2]\n\uFEFFswap=0\n"};
    for (size_t i = 0; i < COUNT_OF(marked); i++)
        EXPECT_TEXT(mended(CONF_WSLCONFIG, marked[i], (MendOptions){0}), "[wsl2]\nswap=0\n");
    EXPECT_TEXT(mended(CONF_WSL_CONF, "\uFEFF\uFEFF[boot]\nsystemd=true\n", (MendOptions){0}),
                "[boot]\nsystemd=true\n");
    EXPECT_TEXT(mended(CONF_WSL_CONF, "# joined\n\uFEFF[boot]\nsystemd=true\n", (MendOptions){0}),
                "# joined\n[boot]\nsystemd=true\n");
}

TEST(text_that_cannot_be_kept_whole_is_not_mended)
{
    Bytes result;
    EXPECT_PART(conf_mend(CONF_WSLCONFIG, LITERAL("[wsl2]\nswap=1GB\nm\0e\0m\0"), (MendOptions){0},
                          &result),
                "leaves it alone");
    EXPECT_PART(
        conf_mend(CONF_WSLCONFIG, LITERAL("\x1A\xFF\xFE[wsl2]\n"), (MendOptions){0}, &result),
        "leaves it alone");
}

TEST(a_change_is_taken_out_of_a_file_that_was_edited_since)
{
    /* Before, after, now, and what undo makes of it. */
    static const char *const cases[][4] = {
        {"a\n", "a\nours\n", "top\na\nours\nend\n", "top\na\nend\n"},
        {"a\nold\nb\n", "a\nnew\nb\n", "a\nnew\nb\nc", "a\nold\nb\nc"},
        {"a", "a\nours\n", "a\nours\nend\n", "a\nend\n"},
        {"a\r\n", "a\r\nours\r\n", "a\r\nours\r\n\xFF\r\n", "a\r\n\xFF\r\n"},
        {"old\n", "new\n", "theirs\n", "theirs\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        StrList missed = {0};
        Bytes result = diff_revert(bytes_of(cases[i][0]), bytes_of(cases[i][1]),
                                   bytes_of(cases[i][2]), &missed);
        EXPECT_TEXT(mem_copy(result.data, result.size), cases[i][3]);
        EXPECT_NUMBER(missed.count, str_eq(cases[i][2], cases[i][3]));
    }
}
