/* What holds for any input. The fuzzers look for the same without a fixed seed. */
#include "tests/unit/test.h"

#include "shared/base/ini_file.h"
#include "shared/base/unicode.h"
#include "shared/checks/checks.h"
#include "shared/conf/edit.h"
#include "shared/handshake/exchange.h"
#include "shared/os/files.h"
#include "shared/settings/settings.h"
#include "tests/unit/chance.h"
#include "tests/unit/facts_edit.h"
#include "tests/unit/sample.h"

static StrList lines_without(Bytes file, const char *word)
{
    StrList all = str_lines(unicode_decode_file(file));
    StrList kept = {0};
    FOR_EACH (const char *, line, all)
        if (!str_contains(str_lower(*line), word))
            strlist_add(&kept, *line);
    return kept;
}

TEST(an_edit_reads_back_and_leaves_all_other_lines)
{
    StrList lines = STRLIST("[wsl2]", "[WSL2] # c", "[experimental]", "", "  ", "# 王", "; note",
                            "swap = 0", "swap=1gb # c", "dhcp", "kernel=C:\\x", "a=\"open", "[bad",
                            "kernelCommandLine=old", "\tKERNELCOMMANDLINE = \"a # b\" ");
    const ConfKey *key = conf_key_find(CONF_WSLCONFIG, "wsl2.kernelCommandLine");
    Chance chance = {1};
    for (int round = 0; round < 2000; round++) {
        const char *ending = round % 2 ? "\n" : "\r\n";
        const char *text = str_format("%s[wsl2]%s", round % 3 ? "\uFEFF" : "", ending);
        for (size_t i = chance_below(&chance, 10); i > 0; i--)
            text = str_format("%s%s%s", text, chance_pick(&chance, lines), ending);
        test_context(text);
        Bytes file = unicode_encode(text, round % 3 == 2 ? ENCODING_UTF16LE_BOM : ENCODING_PLAIN);
        ConfValue value = {.text =
                               chance_text(&chance, STRLIST("a", " ", "\\", "\"", "#", ";"), 6)};
        const char *others = str_join(lines_without(file, "kernelcommandline"), "\n");

        Conf conf = conf_parse(CONF_WSLCONFIG, file);
        EXPECT_TEXT(conf_set(&conf, key->name, conf_value_literal(&value), &file), NULL);
        conf = conf_parse(CONF_WSLCONFIG, file);
        const ConfEntry *entry = conf_setting(&conf, key->name);
        EXPECT_TEXT(entry ? entry->value.text : NULL, value.text);
        EXPECT_TEXT(str_join(lines_without(file, "kernelcommandline"), "\n"), others);

        EXPECT_TEXT(conf_unset(&conf, key->name, &file), NULL);
        conf = conf_parse(CONF_WSLCONFIG, file);
        EXPECT(!conf_first_occurrence(&conf, key->name));
        EXPECT_TEXT(str_join(lines_without(file, "kernelcommandline"), "\n"), others);
    }
}

TEST(an_edit_never_takes_another_setting_out_of_effect)
{
    /* The first backslash swallows a header, which the edit would bring back. */
    Conf conf = conf_parse(CONF_WSLCONFIG, bytes_of("[wsl2]\nswap=0\\\n[general]\nmemory=4GB\n"));
    Bytes edited;
    EXPECT_PART(conf_set(&conf, "wsl2.swap", "1GB", &edited), "line 4 out of effect");
    EXPECT_PART(conf_unset(&conf, "wsl2.swap", &edited), "line 4 out of effect");
}

TEST(any_value_of_an_ini_file_reads_back)
{
    Chance chance = {2};
    for (int round = 0; round < 2000; round++) {
        const char *value = chance_word(&chance);
        test_context(value);
        IniFile file = ini_file_parse(bytes_of(str_format("k = %s\n", ini_file_literal(value))));
        EXPECT_TEXT(file.entries.count == 1 ? file.entries.items[0].value : NULL, value);
    }
}

static void expect_same_record(const Schema *schema, const char *a, const char *b);

static void expect_same_field(const Field *field, const void *a, const void *b)
{
    /* Every list has the layout of this one. */
    const StrList *first = a;
    const StrList *second = b;
    test_context(field->name);
    switch (field->type) {
    case FIELD_BOOL:
        EXPECT_NUMBER(*(const bool *)a, *(const bool *)b);
        break;
    case FIELD_NUMBER:
        EXPECT_NUMBER(*(const long long *)a, *(const long long *)b);
        break;
    case FIELD_ENUM:
        EXPECT_NUMBER(*(const unsigned *)a, *(const unsigned *)b);
        break;
    case FIELD_TEXT:
        EXPECT_TEXT(*(const char *const *)a, *(const char *const *)b);
        break;
    case FIELD_BYTES:
        EXPECT(bytes_eq(*(const Bytes *)a, *(const Bytes *)b));
        break;
    case FIELD_TEXTS:
        EXPECT_NUMBER(first->count, second->count);
        EXPECT_TEXT(str_join(*first, "|"), str_join(*second, "|"));
        break;
    case FIELD_RECORD:
        expect_same_record(field->schema, a, b);
        break;
    case FIELD_RECORDS:
        EXPECT_NUMBER(first->count, second->count);
        for (size_t i = 0; i < first->count && i < second->count; i++)
            expect_same_record(field->schema, (const char *)first->items + i * field->schema->size,
                               (const char *)second->items + i * field->schema->size);
        break;
    }
}

static void expect_same_record(const Schema *schema, const char *a, const char *b)
{
    for (const Field *field = schema->fields; field->name; field++)
        expect_same_field(field, a + field->offset, b + field->offset);
}

static void expect_to_survive(const char *home, const Schema *schema, const void *facts)
{
    Settings settings = settings_load(NULL);
    Exchange exchange = exchange_open(home, schema, &settings, NULL);
    Request request;
    EXPECT_TEXT(exchange_accept(home, exchange.request.nonce, &request), NULL);
    EXPECT_TEXT(exchange_reply(home, &request, schema, facts), NULL);
    EXPECT(exchange_poll(&exchange) && exchange.facts);
    if (exchange.facts)
        expect_same_record(schema, exchange.facts, facts);
    exchange_close(&exchange);
}

TEST(any_facts_survive_the_handshake)
{
    const char *home = test_folder();
    Facts healthy = healthy_pc()->facts;
    StrList values =
        STRLIST("", "1", "2", "3", "-9007199254740992", "9007199254740992", "\"\\u0000",
                "Zoë 王 \U0001F600", "a\r\n\x1B\x7F\\", "\uFEFF\u00A0[{,", "null");
    Chance chance = {3};
    for (int round = 0; round < 30; round++) {
        Facts facts = facts_by_chance(healthy, 150, &chance, values);
        DistroFacts *distro = &facts.distros.items[0].facts;
        facts.host.taken_at = distro->taken_at = "now";
        facts.host.wslconfig.content = LITERAL("\xFF\xFEm\0");
        distro->wsl_conf.content = LITERAL("# \xC4\xDA");
        expect_to_survive(home, &host_facts_schema, &facts.host);
        expect_to_survive(home, &distro_facts_schema, distro);
    }
}

TEST(no_finding_holds_a_control_character_from_the_facts)
{
    Facts healthy = healthy_pc()->facts;
    static const unsigned codes[] = {'\n', '\r', 0x1B, 0x7F, 0x9B, 0x200F, 0x2028, 0x202E, 0x2067};
    StrList controls = {0};
    StrList values = STRLIST("0", "1", "2", "3");
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        Buffer control = {0};
        unicode_add_utf8(&control, codes[i]);
        strlist_add(&controls, buffer_text(&control));
        strlist_add(&values, str_format("1.2%sx", buffer_text(&control)));
    }
    Chance chance = {4};
    for (int round = 0; round < 200; round++) {
        Facts facts = facts_by_chance(healthy, 150, &chance, values);
        Findings findings = checks_run(&facts);
        FOR_EACH (const Finding, finding, findings) {
            StrList texts =
                STRLIST(finding->summary, str_or(finding->advice, ""),
                        str_or(repair_command(finding), ""), place_text(finding, IN_DISTRO));
            strlist_extend(&texts, finding->details);
            PasteLines to_paste = actions_lines(finding->advised);
            FOR_EACH (const PasteLine, step, to_paste)
                strlist_add(&texts, step->text);
            const char *text = str_join(texts, " ");
            test_context(text);
            FOR_EACH (const char *, control, controls)
                EXPECT(!str_contains(text, *control));
        }
    }
}
