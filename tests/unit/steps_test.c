#include "tests/unit/test.h"

#include "shared/base/size.h"
#include "shared/os/files.h"
#include "shared/settings/settings.h"
#include "shared/steps/diff.h"
#include "shared/steps/gate.h"
#include "shared/steps/journal.h"

static GateVerdict judged(const char *before, const char *after, const char *asked)
{
    Machine machine = {
        .memory_bytes = 16 * GIB,
        .processors = 8,
        .swap = {.path = "D:\\s.vhdx", .present = SEEN_NO, .volume = {"D:", 20 * GIB}}};
    Conf old = conf_parse(CONF_WSLCONFIG, bytes_of(str_format("[wsl2]\n%s", before)));
    Conf new = conf_parse(CONF_WSLCONFIG, bytes_of(str_format("[wsl2]\n%s", after)));
    return gate_judge(&old, &new, STRLIST(asked), &machine);
}

TEST(gate_judges_only_what_becomes_effective)
{
    EXPECT_NUMBER(judged("memory=16", "memory=16\nswap=1GB", "wsl2.swap").refusals.count, 0);
    EXPECT_PART(str_join(judged("#memory=16", "memory=16", "").refusals, " "), "wakes line 2");
    EXPECT_PART(str_join(judged("", "memory=17GB", "wsl2.memory").refusals, " "),
                "more than the 16 GB");
    EXPECT_PART(str_join(judged("", "memory=15GB", "wsl2.memory").remarks, " "),
                "leaves only 1 GB");
    EXPECT_PART(str_join(judged("", "macAddress=x", "").refusals, " "), "stops WSL");
    EXPECT_PART(str_join(judged("", "swapFile=D:\\temp", "").refusals, " "), "misread");
    EXPECT_PART(
        str_join(judged("swap=30GB", "swap=30GB\nswapFile=D:/s", "wsl2.swapFile").refusals, " "),
        "could fill D:");
}

TEST(woken_sensitive_keys_need_their_own_consent)
{
    static const char *const lines[] = {"swapFile=D:/s", "kernel=D:/k", "kernelCommandLine=x",
                                        "safeMode=true", "macAddress=00:15:5D:01:02:03"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        test_context(lines[i]);
        EXPECT_NUMBER(judged("", lines[i], "").questions.count, 1);
    }
    EXPECT_NUMBER(judged("", "swapFile=D:/s", "wsl2.swapFile").questions.count, 0);
    EXPECT_NUMBER(judged("", "dhcp=false", "").questions.count, 0);
}

TEST(a_step_never_overwrites_what_it_has_not_seen)
{
    const char *path = test_file(".wslconfig", "[wsl2]\n");
    Step step;
    EXPECT(!step_begin(STEP_WSLCONFIG, path, &step) && !step_put(&step, "wsl2.swap", "0"));
    os_write_file(path, bytes_of("# saved by an editor\n"), OS_WRITE_QUICK);
    EXPECT_PART(step_apply(&step), "in the meantime");
    EXPECT_TEXT(file_text(path), "# saved by an editor\n");
}

TEST(undo_does_not_bring_back_a_file_that_the_user_deleted)
{
    const char *path = test_file(".wslconfig", "[wsl2]\nswap=1GB\n");
    Step step;
    EXPECT(!step_begin(STEP_WSLCONFIG, path, &step) && !step_put(&step, "wsl2.swap", NULL) &&
           !step_apply(&step));
    os_remove_file(path);
    Step undo;
    StrList kept = {0};
    EXPECT(!step_plan_undo(&step, (Steps){0}, &undo, &kept) && !step_changes_something(&undo));
    EXPECT_PART(str_join(kept, " "), "swap");
}

TEST(journal_of_format_1_opens)
{
    JournalEntries entries = {0};
    EXPECT(!journal_list("fixtures/format-1", &entries));
    Change change = {0};
    EXPECT(entries.count == 1 && !journal_read(&entries.items[0], &change));
    EXPECT_TEXT(change.command, "config set memory=4GB");
    FOR_EACH (const Step, step, change.steps) {
        EXPECT(step->kind == STEP_WSLCONFIG && step->before.exists);
        EXPECT(bytes_eq(step->before.content, bytes_of("[wsl2]\nmemory=8GB #\xC4\xDA\xB4\xE6\n")));
        EXPECT(bytes_eq(step->after.content, bytes_of("[wsl2]\nmemory=4GB #\xC4\xDA\xB4\xE6\n")));
        EXPECT_TEXT(str_join(step->keys, " "), "wsl2.memory");
    }
}

TEST(diff_shows_only_the_changed_lines)
{
    EXPECT_TEXT(
        str_join(diff_lines(bytes_of("a\nb\nc\nd"), bytes_of("a\r\nB\r\nc\r\nd\r\ne")), "|"),
        "- b|+ B|+ e");
    EXPECT_TEXT(str_join(diff_lines(bytes_of("a\nb\n"), bytes_of("")), "|"), "- a|- b");
}

TEST(settings_as_people_save_them)
{
    Bytes files[] = {
        bytes_of("[wslcuda]\nformat=1\nprobeTimeout=20\n"),
        bytes_of("\xEF\xBB\xBF; note\r\n[ WSLCUDA ]\r\n  PROBETIMEOUT : 20 s ; slow\r\n"),
        bytes_of(str_format("#%*s\n[wslcuda]\nprobeTimeout=20", 5000, "long")),
        unicode_encode("\uFEFF[wslcuda]\r\nprobeTimeout=20\r\n", ENCODING_UTF16LE_BOM)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        EXPECT_NUMBER(settings_parse(files[i]).probe_timeout, 20);
        EXPECT_TEXT(str_join(settings_parse(files[i]).problems, " "), "");
    }
    Settings wrong = settings_parse(bytes_of("[wslcuda]\nprobeTimeout=soon\n"));
    EXPECT_NUMBER(wrong.probe_timeout, 8);
    EXPECT_PART(str_join(wrong.problems, " "), "Line 2");
}

TEST(settings_are_edited_by_the_line)
{
    Bytes bytes = {0};
    EXPECT(!settings_put(bytes_of(""), "wslcuda.probeTimeout", "9", &bytes));
    EXPECT(!settings_put(bytes, "wslcuda.startTimeout", "5", &bytes));
    EXPECT(!settings_put(bytes, "wslcuda.probeTimeout", NULL, &bytes));
    EXPECT_TEXT(bytes.data, "[wslcuda]\nformat=1\nstartTimeout=5\n");
    EXPECT_PART(
        settings_put(bytes_of("[wslcuda]\nformat=2\n"), "wslcuda.probeTimeout", "9", &bytes),
        "newer");
}
