#include "tests/unit/test.h"

#include "shared/checks/checks.h"
#include "shared/conf/problems.h"
#include "shared/os/files.h"
#include "shared/recovery/profile.h"
#include "shared/report/redact.h"
#include "shared/report/report.h"

#include <string.h>

static const char *const samples[] = {
    "[wsl2]\nmemory=8GB # a\nswap = \"2GB\" ; b\n// c\nswapFile=D:\\\\w\\\\s.vhdx\nown=d\n",
    "[wsl2]\r\nkernel=C:\\k\r\nkernelCommandLine=a \\\r\n b\r\nmemroy=8gb\r\nswap: 1GB\r\n",
    "memory=4GB\n[ wsl2 ]\n[wsl2] x\n[wsl2]\nmacAddress=5E:BB:F6:9E:EE:FA\nswap=0\nswap=1GB",
    "[boot]\nsystemd=true\ncommand=\"a; swapon /s\" # b\n[user]\ndefault=me\n; c\n[gpu]\nenabled=0",
    "[automount]\r\noptions=\"metadata,uid=1000\"\r\nroot=/\r\n[network]\r\nhostname=pc\r\n"};

/* Each holds Zq3, a word that is near no key. */
static const char *const secrets[] = {"Zq3Zq3",    " Zq3 ",     ";Zq3",    "#Zq3",    "//Zq3",
                                      "\"Zq3",     "\"Zq3#\"",  "\\Zq3",   "\\\nZq3", "\nZq3=Zq3\n",
                                      "\n[Zq3]\n", "\u738BZq3", "\x1AZq3", "\\tZq3",  "=Zq3"};

static Bytes rebuilt(ConfDialect dialect, Bytes content)
{
    return redact_config(&(Redactor){0}, dialect, content);
}

/* All that a check can learn from the file, but for the words. */
static const char *reading_of(ConfDialect dialect, Bytes content)
{
    Conf conf = conf_parse(dialect, content);
    Buffer text = {0};
    FOR_EACH (const ConfEntry, entry, conf.entries)
        if (entry->state == ENTRY_TAKEN)
            buffer_add_text(&text, str_format("%d:%s=%llu/%lld ", entry->line, entry->key->name,
                                              entry->value.size, entry->value.number));
    ConfProblems problems = conf_problems(&conf);
    FOR_EACH (const ConfProblem, problem, problems) {
        const ConfEntry *entry = problem->entry;
        bool is_typo =
            entry && entry->state == ENTRY_UNKNOWN && conf_key_guess(dialect, entry->name);
        buffer_add_text(&text, str_format("%d!%d%s ", problem->line, entry ? (int)entry->state : -1,
                                          is_typo ? "?" : ""));
    }
    return buffer_text(&text);
}

static void check_file(const char *text)
{
    test_context(text);
    for (ConfDialect dialect = CONF_WSLCONFIG; dialect <= CONF_WSL_CONF; dialect++) {
        Bytes shared = rebuilt(dialect, bytes_of(text));
        EXPECT(!str_contains(shared.data, "Zq3"));
        EXPECT_TEXT(reading_of(dialect, shared), reading_of(dialect, bytes_of(text)));
    }
}

TEST(a_secret_at_any_place_of_a_config_is_dropped_and_the_file_reads_alike)
{
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        for (size_t at = 0; at <= strlen(samples[i]); at++)
            for (size_t s = 0; s < COUNT_OF(secrets); s++)
                check_file(
                    str_format("%.*s%s%s", (int)at, samples[i], secrets[s], samples[i] + at));
}

TEST(what_is_harmless_in_a_config_stays_readable)
{
    static const char *const cases[][2] = {
        {"[wsl2]\nmemory=8gb ; mine\nswap = 2GB # mine\nmemroy=4GB\nproxyPassword=x\n",
         "[wsl2]\nmemory=8gb ;\nswap = 2GB #\nmemroy=4GB\nremoved=removed\n"},
        {"[wsl2]\nswapFile=D:\\\\a\\\\b.vhdx\nkernel=D:\\k\nnetworkingMode=mirrored\n",
         "[wsl2]\nswapFile=D:\\\\removed\nkernel=D:\\removed\nnetworkingMode=mirrored\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_TEXT(rebuilt(CONF_WSLCONFIG, bytes_of(cases[i][0])).data, cases[i][1]);
}

static const char *statuses_of(const Facts *facts)
{
    Findings findings = checks_run(facts);
    Buffer text = {0};
    FOR_EACH (const Finding, finding, findings)
        buffer_add_text(&text, str_format("%s=%d ", finding->id, (int)finding->status));
    return buffer_text(&text);
}

/* The probes copy the swapFile and the boot command into other facts. */
static Facts facts_with(const char *text)
{
    FileFacts file = {.path = "file", .present = SEEN_YES, .content = bytes_of(text)};
    Conf conf = conf_parse(CONF_WSLCONFIG, file.content);
    const ConfEntry *swap_file = conf_setting(&conf, "wsl2.swapFile");
    Facts facts = {.host_contact.freshness = FACTS_LIVE, .host.wslconfig = file};
    facts.host.machine.swap =
        (SwapTarget){.path = swap_file ? swap_file->value.text : "", .folder_present = SEEN_NO};
    DistroHalf *half = LIST_ADD(facts.distros);
    *half = (DistroHalf){.name = "Ubuntu", .contact.freshness = FACTS_LIVE};
    half->facts = (DistroFacts){.platform = PLATFORM_WSL2,
                                .wsl_conf = file,
                                .default_user_exists = SEEN_NO,
                                .swap = {.listed = SEEN_YES, .boot_commands = STRLIST(text)}};
    *LIST_ADD(half->facts.swap.active) = (SwapArea){"/s", true, 1 << 30};
    return facts;
}

TEST(no_form_of_a_report_holds_a_secret_of_a_config_and_each_check_ends_alike)
{
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        for (size_t at = 0; at <= strlen(samples[i]); at++) {
            const char *text = str_format("%.*s%s%s", (int)at, samples[i],
                                          secrets[at % COUNT_OF(secrets)], samples[i] + at);
            test_context(text);
            Facts facts = facts_with(text);
            const char *before = statuses_of(&facts);
            facts_redact(&facts, (StrList){0}, (StrList){0});
            EXPECT_TEXT(statuses_of(&facts), before);
            Findings findings = checks_run(&facts);
            EXPECT(!str_contains(json_render(report_to_json(&facts, findings)), "Zq3"));
            EXPECT(!str_contains(report_markdown(&facts, findings), "Zq3"));
            EXPECT(!str_contains(report_html(&facts, findings, "en"), "Zq3"));
        }
}

static const char *beside_a_profile(const char *wsl_conf)
{
    return profile_render(&(Profile){.wsl_conf = wsl_conf}).items[0].text;
}

TEST(a_profile_keeps_only_the_harmless_settings_of_wsl_conf)
{
    static const char usual[] =
        "[boot]\ncommand=service docker start; swapon /swapfile && /etc/rc.local\nsystemd=true\n"
        "[automount]\noptions=metadata,umask=22\nroot=/\n[network]\nhostname=gpu-1\n";
    EXPECT_TEXT(beside_a_profile(usual), usual);
    static const char *const commands[] = {"echo hunter | sudo -S swapon /s", "/bin/login hunter",
                                           "mount //nas/a /a -o password=hunter",
                                           "A=hunter service cron start", "curl https://h/hunter"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        EXPECT_TEXT(
            beside_a_profile(str_format("# hunter\n[boot]\ncommand=%s\nkey=hunter\n", commands[i])),
            "[boot]\n" PROFILE_WITHHELD "boot.command\n");
}
