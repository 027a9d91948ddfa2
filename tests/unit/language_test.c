#include "tests/unit/test.h"

#include "shared/base/wrap.h"
#include "shared/cli/language.h"

TEST(a_catalogue_translates_and_what_it_lacks_stays_english)
{
    messages_use(
        "# remark\nmsgid \"\"\nmsgstr \"header\"\n\nmsgid \"\"\n\"a \\\"b\\\"\\n\"\n\"c\\\\\"\n"
        "msgstr \"甲\\n\"\n\"乙\"\n\nmsgid \"empty\"\nmsgstr \"\"\n");
    EXPECT_TEXT(message_translated("a \"b\"\nc\\"), "甲\n乙");
    EXPECT_TEXT(message_translated("empty"), "empty");
    EXPECT_TEXT(message_translated(""), "");
    messages_use(NULL);
    EXPECT_TEXT(message_translated("a \"b\"\nc\\"), "a \"b\"\nc\\");
}

TEST(a_translation_can_reorder_its_arguments)
{
    const char *format = str_trim("%4$zu %3$d%% %2$.2s %1$lld $5 %2$s");
    EXPECT_TEXT(str_format(format, 1LL << 40, "%s$x", -3, (size_t)4),
                "4 -3% %s 1099511627776 $5 %s$x");
    EXPECT_TEXT(str_format("$%s costs $1", "x"), "$x costs $1");
}

TEST(languages_are_known_by_each_systems_names)
{
    StrList chinese = STRLIST("zh", "zh-CN", "zh_CN.GBK", "zh-Hans-HK", "zh_SG", "zh_CN:en");
    FOR_EACH (const char *, name, chinese)
        EXPECT_TEXT(language_named(*name), "zh_CN");
    EXPECT_TEXT(language_named("en-GB"), "en");
    EXPECT(!language_named("zh-TW") && !language_named("eng") && !language_named(NULL));
}

TEST(chinese_wraps_between_characters_but_not_before_a_stop_or_in_a_path)
{
    EXPECT_TEXT(str_join(wrap_text("一二三四。 五六 ab", 8), "|"), "一二三|四。五六|ab");
    EXPECT_TEXT(str_join(wrap_text("见 /home/一二三四/x，好", 8), "|"), "见|/home/一二三四/x，|好");
    EXPECT_TEXT(str_join(wrap_text("one two three", 7), "|"), "one two|three");
    EXPECT_TEXT(wrap_text(" /a  b", 9).items[0], " /a  b");
    EXPECT_TEXT(padded("一a", 5), "一a  ");
}
