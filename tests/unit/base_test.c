#include "tests/unit/test.h"

#include "shared/base/quote.h"
#include "shared/base/size.h"
#include "shared/base/unicode.h"
#include "shared/base/version.h"
#include "shared/cli/cli.h"
#include "shared/compat/driver.h"
#include "shared/facts/host.h"
#include "shared/probe/driver.h"

TEST(versions_compare_as_tuples)
{
    EXPECT(version_compare("535.104.05", "535.86.09") > 0);
    EXPECT(version_compare("5.10.16.3-microsoft", "5.10.43.3") < 0);
    EXPECT(version_compare("580", "580.0") == 0);
    EXPECT_TEXT(version_major_minor("11.8.20220929"), "11.8");
    EXPECT_TEXT(version_from_cuda_number(12060), "12.6");
}

TEST(windows_driver_numbers)
{
    static const char *const cases[][2] = {{"32.0.15.6094", "560.94"},
                                           {"27.21.14.5638", "456.38"},
                                           {"32.0.16.1047", "610.47"},
                                           {"32.0.16.2101", "621.01"},
                                           {"9.18.13.623", "306.23"},
                                           {"560.94", ""},
                                           {"a.b.c.d", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_TEXT(driver_from_windows_version(cases[i][0]), cases[i][1]);
}

TEST(driver_against_toolkit)
{
    EXPECT_TEXT(driver_highest_cuda("536.40"), "12.2");
    EXPECT_TEXT(driver_highest_cuda("387.26"), "9.0");
    EXPECT_TEXT(driver_highest_cuda("621.01"), "13.5");
    EXPECT_TEXT(driver_highest_cuda("700.00"), "");
    EXPECT_TEXT(driver_minimum_for("12.6", true), "527.41");
    EXPECT_TEXT(driver_minimum_for("10.1", false), "418.39");
    EXPECT_TEXT(driver_minimum_for("14.0", true), "");
    EXPECT(toolkit_fit("11.8", "13.0") == FIT_FULL);
    EXPECT(toolkit_fit("12.8", "12.2") == FIT_NEWER_MINOR);
    EXPECT(toolkit_fit("10.2", "10.1") == FIT_TOO_NEW);
    EXPECT(toolkit_fit("13.0", "12.9") == FIT_TOO_NEW);
}

TEST(nvidia_smi_lines)
{
    DriverAnswer answer = {0};
    EXPECT(smi_read_gpus(
        "WARNING: infoROM, is, corrupted\r\n560.94, 8188, RTX A, Laptop\r\n560.94, [N/A], GB10\r\n",
        &answer));
    EXPECT_NUMBER(answer.gpus.count, 2);
    EXPECT_TEXT(answer.driver_version, "560.94");
    EXPECT_TEXT(answer.gpus.items[0].name, "RTX A, Laptop");
    EXPECT_NUMBER(answer.gpus.items[0].memory_bytes, 8188 * MIB);
    EXPECT_NUMBER(answer.gpus.items[1].memory_bytes, 0);
    EXPECT(!smi_read_gpus("No devices were found\n", &(DriverAnswer){0}));
}

TEST(unicode_conversions)
{
    const char *text = "Zoë 王 \U0001F600";
    EXPECT_TEXT(unicode_decode(unicode_encode(text, ENCODING_UTF16LE_BARE), ENCODING_UTF16LE_BARE),
                text);
    EXPECT_TEXT(unicode_decode_file(LITERAL("\xFE\xFF\0a\x73\x8B")), "a王");
    EXPECT_TEXT(unicode_decode(LITERAL("\0\xD8x\0y"), ENCODING_UTF16LE_BARE), "\uFFFDx\uFFFD");
    EXPECT(unicode_is_valid_utf8(bytes_of("\uFFFD")));
    EXPECT(!unicode_is_valid_utf8(LITERAL("\xC0\xAF")));
    EXPECT(!unicode_is_valid_utf8(LITERAL("\xED\xA0\x80")));
    EXPECT(!unicode_is_valid_utf8(LITERAL("\xE7\x8E")));
    EXPECT_TEXT(unicode_visible("a\x1B[2J\xC2\x9B\n"), "a<1B>[2J<9B><0A>");
    EXPECT_NUMBER(unicode_width("ë王"), 3);
}

TEST(quoting_for_people)
{
    EXPECT_TEXT(quote_posix("a=/b"), "a=/b");
    EXPECT_TEXT(quote_posix("it's $x"), "'it'\\''s $x'");
    EXPECT_TEXT(quote_powershell("C:\\it's \u2019$x"), "'C:\\it''s \u2019\u2019$x'");
    EXPECT_TEXT(quote_powershell(""), "''");
}

TEST(sizes_for_people)
{
    EXPECT_TEXT(size_text(10 * GIB), "10 GB");
    EXPECT_TEXT(size_text(7987 * MIB), "7.8 GB");
    EXPECT_TEXT(size_text(16), "16 bytes");
}

static const char *parsed(const char *line)
{
    Invocation invocation;
    Error error = cli_parse(str_split(line, " "), &invocation);
    return error ? error : str_join(invocation_words(&invocation), " ");
}

TEST(command_lines)
{
    EXPECT_TEXT(parsed(""), "status");
    EXPECT_TEXT(parsed("--json -d Ubuntu"), "status --distro=Ubuntu --json");
    EXPECT_TEXT(parsed("config"), "config show");
    EXPECT_TEXT(parsed("config --file=a=b set x=1 -y"), "config set --file=a=b --yes x=1");
    EXPECT_TEXT(parsed("config unset -- -x"), "config unset -- -x");
    EXPECT_PART(parsed("--jsno"), "--json?");
    EXPECT_PART(parsed("set a=1"), "\"config set\"?");
    EXPECT_PART(parsed("--distro --json"), "needs a value");
    EXPECT_PART(parsed("--json=1"), "takes no value");
    EXPECT_PART(parsed("status --restart"), "does not go with");
    EXPECT_PART(parsed("config set"), "KEY=VALUE");
    EXPECT_PART(parsed("undo all"), "too many");
}
