#include "tests/unit/test.h"

#include "shared/compat/visual_studio.h"
#include "shared/download/entry_name.h"
#include "shared/steps/journal.h"
#include "shared/steps/variable.h"

static FileState path_of(const char *text)
{
    return (FileState){text != NULL, bytes_of(str_or(text, ""))};
}

TEST(an_undo_of_path_takes_out_only_its_own_entries)
{
    static const struct {
        const char *before, *after, *now, *undone;
    } rows[] = {
        {"%A%;;b;", "x;y;%A%;;b;", "x;y;%A%;;b;", "%A%;;b;"},
        {"%A%;;b;", "x;y;%A%;;b;", "new;y;%A%;x;;b;later", "new;%A%;;b;later"},
        {NULL, "x;y", "x;y", NULL},
        {NULL, "x;y", "x;y;later", "later"},
        {"", "x;", "x;", ""},
        {"a;old;b", "x;a;b", "first;x;a;b;later", "first;a;old;b;later"},
        {"a;old;b", "x;a;b", "x;a;b;old", "a;b;old"},
        {"a;b;x", "x;a;b", "x;a;b;later", "a;b;x;later"},
        {"a;b;x", "x;a;b", "a;b;later", "a;b;later"},
        {"a", "x;a", NULL, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_context(str_or(rows[i].now, "none"));
        FileState undone = path_changed_alike(path_of(rows[i].after), path_of(rows[i].before),
                                              path_of(rows[i].now));
        EXPECT_NUMBER(undone.exists, rows[i].undone != NULL);
        EXPECT_TEXT(undone.content.data, str_or(rows[i].undone, ""));
    }
}

TEST(steps_on_variables_in_a_journal_of_format_1_open_whole)
{
    JournalEntries entries = {0};
    Change change = {0};
    EXPECT(!journal_list("fixtures/format-1/windows-toolkit", &entries) && entries.count == 1 &&
           !journal_read(entries.items, &change));
    EXPECT_NUMBER(change.steps.count, 4);
    if (change.steps.count != 4)
        return;
    const Step *steps = change.steps.items;
    EXPECT(steps[1].kind == STEP_VARIABLE && !steps[1].before.exists &&
           steps[3].kind == STEP_VARIABLE);
    EXPECT_TEXT(str_join(variable_changes(&steps[1]), " "), "+ C:\\cuda");
    EXPECT_TEXT(str_join(variable_changes(&steps[3]), " "), "+ C:\\cuda\\bin\\x64 + C:\\cuda\\bin");
    EXPECT_TEXT(steps[3].before.content.data, "%USERPROFILE%\\tools;;C:\\王;");
}

TEST(a_name_in_a_zip_must_be_a_plain_file_below_its_folder)
{
    StrList escaping =
        STRLIST("../a", "top/../../a", "top\\..\\..\\a", "/a", "\\a", "\\\\host\\a", "C:/a", "c:a");
    FOR_EACH (const char *, name, escaping) {
        test_context(*name);
        EXPECT(entry_name_escapes(*name));
    }
    StrList unfit = STRLIST("", "top/a:stream", "top/NUL", "top/nul.txt", "top/com1 .h", "aux/a",
                            "top/LPT\xC2\xB9", "top/CONOUT$", "top/.. /a", "top/.../a", "top/a.",
                            "top/a ", "top/a?", "top/a\nb", "top/\xFF");
    FOR_EACH (const char *, name, unfit) {
        test_context(*name);
        EXPECT(!entry_name_suits_windows(*name));
    }
    StrList plain = STRLIST("top/", "./top/a..b", "top\\bin\\x64\\a.dll", "top/.hidden",
                            "top/console.h", "top/com10", "top/王 a");
    FOR_EACH (const char *, name, plain) {
        test_context(*name);
        EXPECT(!entry_name_escapes(*name) && entry_name_suits_windows(*name));
    }
}

TEST(the_header_rules_on_visual_studio_and_the_table_stands_in)
{
    EXPECT(msvc_range_allows(msvc_range("12.6", (MsvcRange){1910, 1959}), 1950));
    EXPECT(!msvc_range_allows(msvc_range("12.6", (MsvcRange){0}), 1950));
    EXPECT(msvc_range_allows(msvc_range("12.6", (MsvcRange){0}), 1944));
    EXPECT(msvc_range_allows(msvc_range("99.0", (MsvcRange){0}), 1950));
}
