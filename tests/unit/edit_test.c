#include "tests/unit/test.h"

#include "shared/base/size.h"
#include "shared/conf/edit.h"
#include "shared/conf/vm.h"

static const char *edited(const char *before, const char *key, const char *literal)
{
    Conf conf = conf_parse(CONF_WSLCONFIG, bytes_of(before));
    Bytes after = {0};
    Error error = literal ? conf_set(&conf, key, literal, &after) : conf_unset(&conf, key, &after);
    return error ? error : mem_copy(after.data, after.size);
}

TEST(set_changes_only_what_was_asked)
{
    static const char *const cases[][2] = {
        {"", "[wsl2]\nmemory=6GB\n"},
        {"\xEF\xBB\xBF", "\xEF\xBB\xBF[wsl2]\nmemory=6GB\n"},
        {"[WSL2]\n\tMemory = \"4GB\"  # c\n", "[WSL2]\n\tMemory = 6GB  # c\n"},
        {"[wsl2]\nmemory=\n", "[wsl2]\nmemory=6GB\n"},
        {"[wsl2]\nmemory=4gb\nmemory=8GB\n", "[wsl2]\nmemory=6GB\nmemory=8GB\n"},
        {"[wsl2]\nmemory=4GB ; mine\n", "[wsl2]\nmemory=6GB #; mine\n"},
        {"[wsl2]\nmemory: 4GB # c\n", "[wsl2]\nmemory=6GB # c\n"},
        {"[wsl2]\nmemory=\"4GB\n", "[wsl2]\nmemory=6GB\n"},
        {"[wsl2]\nmemory=4\\\nGB\n", "[wsl2]\nmemory=6GB\n"},
        {"[wsl2]\r\nmemory=4GB\\\r\nswap=0\r\n", "[wsl2]\r\nmemory=6GB\r\nswap=0\r\n"},
        {"[wsl2]\nmemory_max=1\n", "[wsl2]\nmemory=6GB\nmemory_max=1\n"},
        {"[wsl2]\r\nswap=0\r\n\r\n# next\r\n[general]\r\n",
         "[wsl2]\r\nswap=0\r\nmemory=6GB\r\n\r\n# next\r\n[general]\r\n"},
        {"[wsl2]\nswap=0", "[wsl2]\nswap=0\nmemory=6GB"},
        {"[wsl2]\rswap=0\r", "[wsl2]\rswap=0\rmemory=6GB\r"},
        {"[wsl2]\nswap=0\\", "[wsl2]\nmemory=6GB\nswap=0\\"},
        {"[wsl2]\nswap=0\n\x1A", "[wsl2]\nswap=0\nmemory=6GB\n\x1A"},
        {"[wsl2] ; c\nswap=0\n", "[wsl2] ; c\nswap=0\n[wsl2]\nmemory=6GB\n"},
        {"[experimental]\nmemory=1GB\n", "[experimental]\nmemory=1GB\n[wsl2]\nmemory=6GB\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_TEXT(edited(cases[i][0], "wsl2.memory", "6GB"), cases[i][1]);
    EXPECT_TEXT(edited("[experimental]\nfirewall=0\n", "wsl2.firewall", "true"),
                "[experimental]\nfirewall=true\n");
}

TEST(unset_removes_every_line_and_keeps_comments)
{
    static const char *const cases[][2] = {
        {"[wsl2]\nmemory=4GB\nswap=0\nMEMORY=8\n", "[wsl2]\nswap=0\n"},
        {"[wsl2]\r\n  memory=4GB # why\r\n", "[wsl2]\r\n  # why\r\n"},
        {"[wsl2]\r\nswap=0\r\nmemory=4GB", "[wsl2]\r\nswap=0"},
        {"[wsl2]\nmemory=4GB\\\nswap=0\n", "[wsl2]\nswap=0\n"},
        {"[wsl2]\nmemory: 4GB\nmemory_max=1\n", "[wsl2]\nmemory_max=1\n"},
        {"[wsl2]\n# memory=4GB\n", "[wsl2]\n# memory=4GB\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_TEXT(edited(cases[i][0], "wsl2.memory", NULL), cases[i][1]);
}

/* Files put together from awkward pieces, the same ones in every run. */
TEST(any_file_reads_back_as_asked_or_is_refused)
{
    static const char *const pieces[] = {
        "[wsl2]", "[wsl2]\n", "[x]", "[",  "memory", "memory=", "swap=1GB",
        "4GB",    "=",        "\n",  "\n", "\r\n",   "\r",      "\\",
        "\"",     "#",        ";",   " ",  "王",     "\xB4",    "\x1A"};
    unsigned random = 1;
    int refused = 0;
    for (int round = 0; round < 4000; round++) {
        Buffer file = {0};
        for (int i = 0; i < round % 14; i++) {
            random = random * 1103515245U + 12345U;
            buffer_add_text(&file, pieces[(random >> 16) % COUNT_OF(pieces)]);
        }
        test_context(buffer_text(&file));
        Conf before = conf_parse(CONF_WSLCONFIG, buffer_bytes(&file));
        Bytes bytes;
        if (conf_set(&before, "wsl2.memory", "6GB", &bytes)) {
            refused++;
            continue;
        }
        Conf after = conf_parse(CONF_WSLCONFIG, bytes);
        EXPECT_NUMBER(vm_sizes(&after, TIB).memory, 6 * GIB);
        EXPECT(!conf_setting(&before, "wsl2.swap") || conf_setting(&after, "wsl2.swap"));
        EXPECT(!conf_unset(&after, "wsl2.memory", &bytes));
        after = conf_parse(CONF_WSLCONFIG, bytes);
        EXPECT(!conf_first_occurrence(&after, "wsl2.memory"));
    }
    EXPECT(refused < 40);
}

static const char *literal_for(const char *key, const char *typed)
{
    ConfValue value;
    Error error = conf_value_from_typed(CONF_WSLCONFIG, conf_key_find(CONF_WSLCONFIG, key), typed,
                                        32 * GIB, &value);
    return error ? error : conf_value_literal(&value);
}

TEST(values_as_people_type_them)
{
    static const char *const cases[][3] = {
        {"wsl2.memory", "10gb", "10GB"},
        {"wsl2.memory", " 6 GB ", "6GB"},
        {"wsl2.memory", "4.5G", "4608MB"},
        {"wsl2.memory", "12GiB", "12GB"},
        {"wsl2.memory", "8192m", "8GB"},
        {"wsl2.memory", "8589934592", "8GB"},
        {"wsl2.memory", "75%", "24GB"},
        {"wsl2.memory", "\"8\u00A0GB\"", "8GB"},
        {"wsl2.swap", ".5T", "512GB"},
        {"wsl2.swap", "0gb", "0"},
        {"wsl2.swap", "1.3GB", "1331MB"},
        {"wsl2.dhcp", "Off", "false"},
        {"wsl2.processors", "010", "10"},
        {"wsl2.vmIdleTimeout", "-1", "-1"},
        {"wsl2.networkingMode", "Mirrored", "mirrored"},
        {"wsl2.swapFile", "D:\\temp\\new", "D:\\\\temp\\\\new"},
        {"wsl2.swapFile", "D:\\\\wsl\\\\s", "D:\\\\wsl\\\\s"},
        {"wsl2.kernel", "\\\\nas\\k", "\\\\\\\\nas\\\\k"},
        {"wsl2.kernelCommandLine", "a=\"b\" #c", "\"a=\\\"b\\\" #c\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_TEXT(literal_for(cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(values_that_are_refused_name_the_cause)
{
    static const char *const cases[][3] = {{"wsl2.memory", "8192", "Without a unit"},
                                           {"wsl2.memory", "4,5GB", "comma"},
                                           {"wsl2.memory", "8PB", "unit is unknown"},
                                           {"wsl2.memory", "8KB", "less than 1 MB"},
                                           {"wsl2.memory", "99999999TB", "larger than"},
                                           {"wsl2.memory", "", "empty"},
                                           {"wsl2.memory", "8GB\nkernel=x", "line break"},
                                           {"wsl2.swap", "-1", "negative"},
                                           {"wsl2.swap", "50%", "unit is unknown"},
                                           {"wsl2.dhcp", "maybe", "true or false"},
                                           {"wsl2.processors", "4294967296", "whole number"},
                                           {"wsl2.swapFile", "D:wslswap", "single quotes"},
                                           {"wsl2.swapFile", "D:\\交换", "ASCII"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_PART(literal_for(cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(recommendations)
{
    static const struct {
        Workload workload;
        int host, disk, memory, swap;
    } cases[] = {{USE_EVERYDAY, 16, 200, 8, 2},   {USE_TRAINING, 16, 200, 12, 6},
                 {USE_TRAINING, 64, 200, 48, 24}, {USE_BUILD, 64, 200, 56, 56},
                 {USE_BUILD, 8, 200, 4, 16},      {USE_TRAINING, 4, 200, 2, 4},
                 {USE_BUILD, 32, 15, 28, 5},      {USE_TRAINING, 32, 3, 24, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        VmAdvice advice =
            vm_recommend(cases[i].workload, cases[i].host * GIB - 200 * MIB, cases[i].disk * GIB);
        EXPECT_NUMBER(advice.memory, cases[i].memory * GIB);
        EXPECT_NUMBER(advice.swap, cases[i].swap * GIB);
        EXPECT(str_contains(advice.swap_reason, "Make room") == (cases[i].disk < 200));
    }
}
