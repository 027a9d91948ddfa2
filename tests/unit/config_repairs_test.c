/* What the checks of WSL's two files name as the cause, and what their repairs then do. */
#include "tests/unit/chance.h"
#include "tests/unit/sample.h"
#include "tests/unit/test.h"

#include "shared/checks/config_lines.h"

static Sample *pc_with(ConfDialect dialect, const char *text)
{
    Sample *pc = healthy_pc();
    FileFacts *file = dialect == CONF_WSLCONFIG ? &pc->host->wslconfig : &pc->distro->wsl_conf;
    file->content = bytes_of(text);
    test_context(text);
    return pc;
}

static Finding finding_on(const Sample *pc, ConfDialect dialect)
{
    Findings findings = checks_run(&pc->facts);
    FOR_EACH (const Finding, finding, findings)
        if (str_eq(finding->id, dialect == CONF_WSLCONFIG ? "host.wslconfig" : "distro.conf"))
            return *finding;
    return (Finding){0};
}

static const char *mended(ConfDialect dialect, const char *text, bool is_named)
{
    Bytes result;
    test_context(text);
    EXPECT(!conf_mend(dialect, bytes_of(text), (MendOptions){.may_guess = is_named}, &result));
    return mem_copy(result.data, result.size);
}

TEST(a_header_is_one_cause_and_is_mended_in_its_place)
{
    StrList headers = STRLIST("[wls2]", "[wsl]", "[WSL 2]", "[wsl-2]", "[wsl2", "[[wsl2]]");
    FOR_EACH (const char *, header, headers) {
        const char *text = str_format("# mine\n%s\nmemory=8GB\nswap=2GB\n", *header);
        Finding finding = finding_on(pc_with(CONF_WSLCONFIG, text), CONF_WSLCONFIG);
        EXPECT_PART(finding.summary, "Line 2: ");
        EXPECT_PART(finding.summary, *header);
        EXPECT_NUMBER(finding.problem_count, 1);
        const char *result = mended(CONF_WSLCONFIG, text, false);
        EXPECT(str_starts(str_lower(result), "# mine\n[wsl2]"));
        EXPECT(str_ends(result, "\nmemory=8GB\nswap=2GB\n"));
    }
    EXPECT_TEXT(mended(CONF_WSLCONFIG, "[experimentl] # why\r\nsparseVhd=false\r\n", false),
                "[experimental] # why\r\nsparseVhd=false\r\n");
    EXPECT_TEXT(mended(CONF_WSLCONFIG, "[wsl2] memory=8GB\n", false), "[wsl2]\nmemory=8GB\n");
    EXPECT_TEXT(mended(CONF_WSL_CONF, "[bot]\nsystemd=true\n", false), "[boot]\nsystemd=true\n");
}

TEST(a_mended_header_wakes_nothing_that_would_outrank_a_setting_or_run_at_boot)
{
    EXPECT_TEXT(mended(CONF_WSLCONFIG, "[wls2]\nmemory=1GB\nswap=0\n[wsl2]\nmemory=8GB\n", false),
                "[wsl2]\n# memory=1GB\nswap=0\n[wsl2]\nmemory=8GB\n");
    const char *asleep = "[bot]\ncommand=reboot\n";
    EXPECT_TEXT(mended(CONF_WSL_CONF, asleep, false), asleep);
}

TEST(one_distros_limit_never_becomes_that_of_all)
{
    StrList headers = STRLIST("[Debian]", "[Ubuntu-22.04]", "[my distro]", "[22.04]");
    StrList lines = STRLIST("memory=1GB", "memory = 1 gb", "memory: 1GB", "memroy=1GB");
    FOR_EACH (const char *, header, headers) {
        FOR_EACH (const char *, line, lines) {
            const char *text = str_format("[experimental]\n%s\n%s\n", *header, *line);
            for (int is_named = 0; is_named < 2; is_named++) {
                Conf conf =
                    conf_parse(CONF_WSLCONFIG, bytes_of(mended(CONF_WSLCONFIG, text, is_named)));
                EXPECT(!conf_setting(&conf, "wsl2.memory"));
                EXPECT(!is_named || conf_problems(&conf).count == 0);
            }
        }
    }
    EXPECT_PART(finding_of(pc_with(CONF_WSLCONFIG, "[Debian]\nmemory=1GB\n"), "host.wslconfig"),
                "no section for one distro");
}

TEST(a_key_of_the_other_file_is_sent_there_under_any_header)
{
    static const char *const cases[][2] = {{"[wsl2]\nsystemd=true\n", "[boot]"},
                                           {"[boot]\nsystemd=true\n", "[boot]"},
                                           {"appendWindowsPath=false\n", "[interop]"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Finding finding = finding_on(pc_with(CONF_WSLCONFIG, cases[i][0]), CONF_WSLCONFIG);
        EXPECT_PART(finding.summary, "/etc/wsl.conf");
        EXPECT_PART(finding.summary, cases[i][1]);
    }
    EXPECT_PART(finding_of(pc_with(CONF_WSL_CONF, "[boot]\nmemory=6gb\n"), "distro.conf"),
                "wslcuda config set memory=6GB");
    EXPECT_PART(finding_of(pc_with(CONF_WSLCONFIG, "[wsl2]\nenabled=true\n"), "host.wslconfig"),
                "not a known key");
}

TEST(a_move_that_the_gate_would_refuse_is_not_offered)
{
    Sample *pc = pc_with(CONF_WSL_CONF, "[wsl2]\nprocessors=999\n");
    Finding finding = finding_on(pc, CONF_WSL_CONF);
    EXPECT(finding.status == STATUS_WARN && !repair_command(&finding));
    EXPECT_PART(finding_of(pc, "distro.conf"), "processors cannot move there");
}

TEST(single_backslashes_are_the_cause_and_not_the_missing_file)
{
    Sample *pc = pc_with(CONF_WSLCONFIG, "[wsl2]\nkernel=C:\\tools\\bzImage\n");
    pc->host->machine.keys_naming_no_file = STRLIST("wsl2.kernel");
    Finding finding = finding_on(pc, CONF_WSLCONFIG);
    EXPECT(finding.status == STATUS_FAIL && finding.problem_count == 1);
    EXPECT_PART(finding.summary, "backslash");
    EXPECT_PART(finding_of(pc, "host.wslconfig"), "kernel=C:\\tools\\bzImage");
    EXPECT_PART(
        finding_of(pc_with(CONF_WSLCONFIG, "[wsl2]\nswapFile=D:\\wsl\\s\n"), "host.wslconfig"),
        "wslcuda config set");
}

TEST(a_key_that_a_newer_wsl_may_know_stays)
{
    Bytes result;
    MendOptions options = {.may_guess = true, .for_newer_wsl = true};
    EXPECT(
        !conf_mend(CONF_WSLCONFIG, LITERAL("[wsl2]\nwarpDrive=1\nsystemd=1\n"), options, &result));
    EXPECT_TEXT(mem_copy(result.data, result.size), "[wsl2]\nwarpDrive=1\n# systemd=1\n");
}

TEST(a_mending_is_offered_just_if_it_changes_the_file_and_by_name_it_leaves_no_problem)
{
    StrList lines = STRLIST(
        "[wsl2]\n", "[wls2]\n", "[Debian]\n", "[Ubuntu-22.04]\n", "[boot]\n", "[ wsl2\n", "[bot]\n",
        "memory=8GB\n", "memory=8\n", "memory=lots\n", "swap: 2 gb\n", "swap=-1\n", "swp=1GB\n",
        "systemd=true\n", "systemd=maybe\n", "pageReporting=true\n", "; note\n", "what is this\n",
        "swapFile=D:\\temp\\s\n", "swapFile=D:\\\n", "kernel=%X%\n", "hostname=\"a\n", "# fine\n");
    Chance chance = {5};
    for (int round = 0; round < 400; round++) {
        ConfDialect dialect = round % 2 ? CONF_WSL_CONF : CONF_WSLCONFIG;
        const char *text = chance_text(&chance, lines, 6);
        Finding finding = finding_on(pc_with(dialect, text), dialect);
        bool is_safe = false;
        bool is_offered = false;
        bool moves = false;
        FOR_EACH (const Action, repair, finding.repairs) {
            bool mends =
                repair->kind == ACTION_MEND_WSLCONFIG || repair->kind == ACTION_MEND_WSL_CONF;
            is_offered |= mends;
            is_safe |= mends && !action_traits(repair).must_be_named;
            moves |= repair->kind == ACTION_MEND_WSL_CONF && repair->wsl_conf.leaving.count > 0;
        }
        const char *named = mended(dialect, text, true);
        EXPECT(is_safe == !str_eq(mended(dialect, text, false), text));
        EXPECT(is_offered == (moves || !str_eq(named, text)));
        Conf after = conf_parse(dialect, bytes_of(named));
        ConfProblems left = conf_problems(&after);
        FOR_EACH (const ConfProblem, problem, left)
            EXPECT(dialect == CONF_WSL_CONF && problem->entry &&
                   conf_belongs_in_other_file(&after, problem->entry));
    }
}
