/* WSL's grammar. The numbered rows are inputs that were run through WSL's own parser. */
#include "tests/unit/test.h"

#include "shared/base/size.h"
#include "shared/conf/problems.h"
#include "shared/conf/vm.h"

#define GIB8 "memory=8589934592"
#define GIB4 "memory=4294967296"
#define SWAP2 "swap=2147483648"

/* The input follows a [wsl2] line, unless it starts with ^. The warnings have WSL's own names. */
static const struct {
    int row;
    const char *input, *settings, *warnings;
} rows[] = {
    {1, "memory=8GB", GIB8, ""},
    {1, "memory=8G", GIB8, ""},
    {2, "memory=8192MB", GIB8, ""},
    {2, "memory=8192M", GIB8, ""},
    {3, "memory=8388608KB", GIB8, ""},
    {3, "memory=8388608K", GIB8, ""},
    {4, "memory=8589934592", GIB8, ""},
    {4, "memory=8589934592B", GIB8, ""},
    {5, "memory=1TB", "memory=1099511627776", ""},
    {5, "memory=1T", "memory=1099511627776", ""},
    {6, "memory=8", "memory=8", ""},
    {7, "memory=8gb", "", "SIZE"},
    {7, "memory=8Gb", "", "SIZE"},
    {7, "memory=8g", "", "SIZE"},
    {8, "memory=8 GB", "", "SIZE"},
    {9, "memory=1.5GB", "", "SIZE"},
    {10, "memory=8GiB", "", "SIZE"},
    {10, "memory=8PB", "", "SIZE"},
    {11, "memory=50%", "", "SIZE"},
    {11, "memory=0x100", "", "SIZE"},
    {11, "memory=8GB,", "", "SIZE"},
    {12, "memory=", "", "SIZE"},
    {12, "memory=GB", "", "SIZE"},
    {13, "memory=08GB", GIB8, ""},
    {13, "memory=+8GB", GIB8, ""},
    {14, "memory=-1GB", "memory=18446744072635809792", ""},
    {15, "memory=99999999999999999999", "memory=18446744073709551615", ""},
    {16, "memory=16777216TB", "memory=0", ""},
    {17, "swap=0", "swap=0", ""},
    {17, "swap=0GB", "swap=0", ""},
    {18, "swap=00", "", "SIZE"},
    {18, "swap=false", "", "SIZE"},
    {19, "swap=-1", "swap=18446744073709551615", ""},
    {20, "memory=\"8GB\"", GIB8, ""},
    {20, "memory=8\"G\"B", GIB8, ""},
    {20, "memory=\" 8GB\"", GIB8, ""},
    {21, "memory=\"8GB \"", "", "SIZE"},
    {21, "memory='8GB'", "", "SIZE"},
    {22, "memory=\"8GB", "", "EXP\""},
    {23, "memory=4GB #可用的最大内存", GIB4, ""},
    {24, "memory=4GB#x", GIB4, ""},
    {25, "memory=4GB ; x", "", "SIZE"},
    {25, "memory=4GB;", "", "SIZE"},
    {25, "memory=4GB // x", "", "SIZE"},
    {26, "memory=4GB\u00A0", "", "SIZE"},
    {27, "memory=4GB\u3000#x", GIB4, ""},
    {28, "memory=8GB swap=2GB", "", "SIZE"},
    {29, "# memory=8GB", "", ""},
    {30, "; memory=8GB\nswap=2GB", SWAP2, "KEY"},
    {31, "memory=4GB # c \\\nswap=1GB", GIB4 " swap=1073741824", ""},
    {32, " \tmemory \t= \t8GB \t", GIB8, ""},
    {33, "memory=8GB\n  swap=2GB", GIB8 " " SWAP2, ""},
    {34, "MEMORY=8GB", GIB8, ""},
    {35, "memory: 8GB", "", "EXP="},
    {35, "memory 8GB", "", "EXP="},
    {35, "memory", "", "EXP="},
    {36, "memory＝8GB", "", "EXP="},
    {37, "swap_file=x", "", "EXP="},
    {38, "foo=1", "", "UNK"},
    {39, "memory=4GB\nmemory=8GB", GIB4, "DUP"},
    {40, "memory=4gb\nmemory=8GB", "", "SIZE DUP"},
    {41, "memory=\"4GB\nmemory=8GB", GIB8, "EXP\""},
    {42, "memory=4\\GB\nmemory=8GB", GIB8, "ESC"},
    {43, "memory=4GB\n[experimental]\n[wsl2]\nmemory=8GB\nswap=2GB", GIB4 " " SWAP2, "DUP"},
    {44, "memory=8\\\nGB", GIB8, ""},
    {45, "memory=8\\\n  GB", "", "SIZE"},
    {46, "memory=8\\\r\nGB", GIB8, ""},
    {47, "memory=8GB\\", "", "ESC"},
    {48, "swapFile=D:\\\\wsl\\\\swap.vhdx", "swapFile=D:\\wsl\\swap.vhdx", ""},
    {49, "swapFile=D:\\wsl\\swap.vhdx", "", "ESC"},
    {49, "swapFile=\"D:\\wsl\\swap.vhdx\"", "", "ESC"},
    {50, "swapFile=D:\\temp\\new.vhdx", "swapFile=D:\temp\new.vhdx", ""},
    {51, "swapFile=D:/wsl/swap.vhdx", "swapFile=D:/wsl/swap.vhdx", ""},
    {52, "swapFile=D:\\\\my dir\\\\s.vhdx", "swapFile=D:\\my dir\\s.vhdx", ""},
    {53, "swapFile=D:\\\\a#b\\\\s.vhdx", "swapFile=D:\\a", ""},
    {53, "swapFile=\"D:\\\\a#b\\\\s.vhdx\"", "swapFile=D:\\a#b\\s.vhdx", ""},
    {54, "swapFile=D:\\\\交换.vhdx", "swapFile=D:\\\u00A4b.vhdx", ""},
    {55, "swapFile=D:\\\nswap=2GB", "swapFile=D:swap=2GB", ""},
    {56, "gpuSupport=FALSE", "gpuSupport=false", ""},
    {56, "gpuSupport=0", "gpuSupport=false", ""},
    {56, "gpuSupport=1", "gpuSupport=true", ""},
    {57, "gpuSupport=no", "", "BOOL"},
    {57, "gpuSupport=off", "", "BOOL"},
    {58, "processors=0x10", "processors=16", ""},
    {58, "processors=010", "processors=8", ""},
    {59, "processors=08", "", "INT"},
    {59, "processors=4.0", "", "INT"},
    {60, "^[WSL2]\nmemory=8GB", GIB8, ""},
    {61, "^memory=8GB", "", "UNK"},
    {62, "^wsl2.memory=8GB", "", "EXP="},
    {63, "^[wsl2] # c\nmemory=8GB", GIB8, ""},
    {63, "^  [wsl2] # c\nmemory=8GB", GIB8, ""},
    {64, "^[wsl2] ; c\nmemory=8GB", "", "EXP UNK"},
    {65, "^[ wsl2 ]\nmemory=8GB", "", "SEC UNK"},
    {65, "^[wsl2 ]\nmemory=8GB", "", "EXP] UNK"},
    {66, "^[wsl2] memory=8GB", "", "EXP"},
    {67, "[ experimental ]\nmemory=8GB", GIB8, "SEC"},
    {68, "[my-tool]\nmemory=8GB", "", "EXP] UNK"},
    {69, "^[wsl2]\r\nmemory=8GB\r\nswap=2GB\r\n", GIB8 " " SWAP2, ""},
    {69, "^[wsl2]\rmemory=8GB\rswap=2GB\r", GIB8 " " SWAP2, ""},
    {70, "^# c\r[wsl2]\rmemory=8GB", "", ""},
};

static Conf parse_row(const char *input)
{
    return conf_parse(CONF_WSLCONFIG,
                      bytes_of(*input == '^' ? input + 1 : str_format("[wsl2]\n%s", input)));
}

static const char *settings_of(Conf conf)
{
    StrList settings = {0};
    FOR_EACH (const ConfEntry, entry, conf.entries)
        if (entry->state == ENTRY_TAKEN)
            strlist_add(&settings, str_format("%s=%s", conf_key_short(entry->key->name),
                                              entry->key->type == CONF_SIZE
                                                  ? str_format("%llu", entry->value.size)
                                                  : conf_value_text(entry->key, &entry->value)));
    return str_join(settings, " ");
}

static const char *warnings_of(Conf conf)
{
    static const char *const of_faults[] = {"ENCODING", "KEY",  "SEC",   "EXP]",
                                            "EXP",      "EXP=", "EXP\"", "ESC"};
    static const char *const of_types[] = {"SIZE", "BOOL", "INT", "ENUM", "", "", "MAC"};
    StrList names = {0};
    FOR_EACH (const ConfFault, fault, conf.faults)
        if (fault->kind < COUNT_OF(of_faults))
            strlist_add(&names, of_faults[fault->kind]);
    FOR_EACH (const ConfEntry, entry, conf.entries) {
        if (entry->state == ENTRY_INVALID)
            strlist_add(&names, of_types[entry->key->type]);
        else if (entry->state == ENTRY_UNKNOWN || entry->state == ENTRY_DUPLICATE)
            strlist_add(&names, entry->state == ENTRY_UNKNOWN ? "UNK" : "DUP");
    }
    return str_join(names, " ");
}

TEST(every_row_reads_as_in_wsl)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_context(str_format("row %d: %s", rows[i].row, rows[i].input));
        Conf conf = parse_row(rows[i].input);
        EXPECT_TEXT(settings_of(conf), rows[i].settings);
        EXPECT_TEXT(warnings_of(conf), rows[i].warnings);
    }
}

TEST(problems_are_the_warnings_and_the_silent_misreadings)
{
    StrList misread = STRLIST(
        "memory=8", "memory=-1GB", "memory=99999999999999999999", "memory=16777216TB", "swap=-1",
        "swapFile=D:\\temp\\new.vhdx", "swapFile=D:\\\\a#b\\\\s.vhdx", "swapFile=D:\\\\交换.vhdx",
        "swapFile=D:\\\nswap=2GB", "processors=010", "^# c\r[wsl2]\rmemory=8GB");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_context(rows[i].input);
        Conf conf = parse_row(rows[i].input);
        EXPECT_NUMBER(conf_problems(&conf).count,
                      str_split(rows[i].warnings, " ").count + strlist_has(misread, rows[i].input));
    }
}

TEST(wsl_conf_has_the_same_grammar_but_stops_at_a_syntax_error)
{
    Conf conf = conf_parse(
        CONF_WSL_CONF,
        bytes_of("[boot]\r\nsystemd=true\r\nfoo=1\r\n; c\r\n[gpu]\r\nenabled=false\r\n"));
    EXPECT_TEXT(settings_of(conf), "boot.systemd=true");
    EXPECT_TEXT(warnings_of(conf), "KEY UNK");
    EXPECT_NUMBER(conf.faults.items[0].line, 4);

    test_context("row 46, where nothing translates CR LF");
    conf = conf_parse(CONF_WSL_CONF, bytes_of("[boot]\ninitTimeout=8\\\r\nGB"));
    EXPECT_TEXT(settings_of(conf), "boot.initTimeout=8");
    EXPECT_TEXT(warnings_of(conf), "EXP=");

    conf = conf_parse(CONF_WSL_CONF, bytes_of("[boot]\ncommand=echo \"#\" 王\x1A\n"));
    EXPECT_TEXT(settings_of(conf), "boot.command=echo # 王\x1A");
}

TEST(encodings)
{
    static const struct {
        const char *mark;
        Encoding encoding;
        bool windows_reads, linux_reads;
    } cases[] = {{"", ENCODING_PLAIN, true, true},
                 {"\xEF\xBB\xBF", ENCODING_UTF8_BOM, true, false},
                 {"\xFF\xFE", ENCODING_UTF16LE_BOM, true, false},
                 {"", ENCODING_UTF16LE_BARE, false, false},
                 {"\xFE\xFF", ENCODING_UTF16BE_BOM, false, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context(encoding_name(cases[i].encoding));
        Buffer file = {0};
        buffer_add_text(&file, cases[i].mark);
        buffer_add_bytes(&file, unicode_encode("[wsl2]\r\nmemory=8GB\r\n[gpu]\r\nenabled=0\r\n",
                                               cases[i].encoding));
        EXPECT_TEXT(settings_of(conf_parse(CONF_WSLCONFIG, buffer_bytes(&file))),
                    cases[i].windows_reads ? GIB8 : "");
        EXPECT_TEXT(settings_of(conf_parse(CONF_WSL_CONF, buffer_bytes(&file))),
                    cases[i].linux_reads ? "gpu.enabled=false" : "");
    }
}

TEST(control_z_ends_a_wslconfig)
{
    Conf conf = parse_row("memory=8GB\n\x1Aswap=2GB\n");
    EXPECT_TEXT(settings_of(conf), GIB8);
    EXPECT_PART(conf_problems(&conf).items[0].message, "Ctrl-Z");
    conf = parse_row("memory=8GB\r\n\x1A");
    EXPECT_NUMBER(conf_problems(&conf).count, 0);
}

TEST(both_spellings_of_a_moved_key_are_one_key)
{
    Conf conf = parse_row("networkingMode=MIRRORED\n[experimental]\nnetworkingMode=nat\n");
    EXPECT_TEXT(settings_of(conf), "networkingMode=mirrored");
    EXPECT_TEXT(warnings_of(conf), "DUP");
}

TEST(problems_name_the_line_and_the_cause)
{
    static const char *const cases[][2] = {
        {"memory=8gb", "upper-case"},         {"memory=4GB ; x", "Only # starts"},
        {"memory=4GB\u00A0", "invisible"},    {"memroy=8GB", "wsl2.memory?"},
        {"sparseVhd=true", "[experimental]"}, {"swapFile=D:\\wsl", "doubled"},
        {"macAddress=1", "does not start"},   {"swapFile=%TEMP%\\\\s", "no variables"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Conf conf = parse_row(str_format("\r\n%s\r\n", cases[i][0]));
        EXPECT_NUMBER(conf_problems(&conf).items[0].line, 3);
        EXPECT_PART(conf_problems(&conf).items[0].message, cases[i][1]);
    }
}

TEST(defaults_and_clamping)
{
    static const struct {
        const char *input;
        long long memory, swap;
    } cases[] = {{"", 16 * GIB, 4 * GIB},
                 {"memory=1TB", 32 * GIB, 8 * GIB},
                 {"memory=8", 256 * MIB, GIB},
                 {"memory=-1GB", 32 * GIB, 8 * GIB},
                 {"memory=99999999999999999999", 32 * GIB, 8 * GIB},
                 {"memory=16777216TB", 16 * GIB, 4 * GIB},
                 {"memory=9GB\nswap=-1", 9 * GIB, 3 * GIB},
                 {"memory=1025MB\nswap=0", GIB, 0},
                 {"swap=8GB\nsafeMode=true", 16 * GIB, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context(cases[i].input);
        Conf conf = parse_row(cases[i].input);
        EXPECT_NUMBER(vm_sizes(&conf, 32 * GIB).memory, cases[i].memory);
        EXPECT_NUMBER(vm_sizes(&conf, 32 * GIB).swap, cases[i].swap);
    }
}
