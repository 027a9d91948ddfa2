#include "tests/unit/test.h"

#include "shared/base/ini_file.h"

#include <string.h>

/* Returns each entry as "section.key=value|", or the first bad line. */
static const char *read_as(const char *text)
{
    IniFile file = ini_file_parse(bytes_of(text));
    const char *entries = "";
    FOR_EACH (const IniEntry, entry, file.entries)
        entries = str_format("%s%s.%s=%s|", entries, entry->section, entry->key, entry->value);
    return file.first_bad_line ? str_format("line %d", file.first_bad_line) : entries;
}

TEST(forms_of_an_ini_file)
{
    static const char *const cases[][2] = {
        {"[A  b]\n  Key : v w \n", "a b.key=v w|"},
        {"[s] ; c\nk = v ; c\nl = v # c\nm = a;b #1\n", "s.k=v|s.l=v|s.m=a;b #1|"},
        {"[s]\nk = ; c\nl =\n; m = v\n# n = v\n", "s.k=|s.l=|"},
        {"[s]\nk = \" a ; b \" ; c\nl = 'a # b'\nm = \"a\n", "s.k= a ; b |s.l=a # b|s.m=\"a|"},
        {"[s]\nk = C:\\a=b\n", "s.k=C:\\a=b|"},
        {"\u3010s\u3011\n\u3000k\u3000\uFF1D\u3000\u201Cv\u201D\nl\uFF1AC:\\a\n",
         "s.k=v|s.l=C:\\a|"},
        {"[s]\nk = a\uFF1Ab\u3000\u3010c\u3011\n", "s.k=a\uFF1Ab\u3000\u3010c\u3011|"},
        {"[s]\nk\n", "line 2"},
        {"[s]\nk ; a=b\n", "line 2"},
        {"[s ; ]\n", "line 1"},
        {"[s\nk = v\n", "line 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context(cases[i][0]);
        EXPECT_TEXT(read_as(cases[i][0]), cases[i][1]);
    }
}

TEST(a_value_may_be_as_long_as_the_largest_file_decodes_to)
{
    enum { LENGTH = 3 << 20 };
    const char *value = memset(mem_alloc(LENGTH + 1), 'x', LENGTH);
    IniFile file = ini_file_parse(bytes_of(str_format("[s]\nk = %s\nl = v\n", value)));
    EXPECT(file.entries.count == 2 && str_eq(file.entries.items[0].value, value));
    EXPECT_NUMBER(file.first_bad_line, 0);
}
