#include "shared/base/unicode.h"
#include "shared/checks/diagnosis.h"
#include "shared/compat/messages.h"
#include "shared/os/files.h"
#include "tests/unit/sample.h"
#include "tests/unit/test.h"

static const char *kind_in(LogSummary log)
{
    if (log.errors.count > 0)
        return log.errors.items[0].error->kind;
    return log.noise.count > 0 ? "harmless" : "unknown";
}

static Diagnoses diagnosed(const Sample *pc, const char *log)
{
    return diagnose(log_scan_text(log).errors, &pc->facts, checks_run(&pc->facts));
}

static const char *command_of(const Diagnosis *diagnosis)
{
    PasteLines lines = actions_lines(diagnosis->remedy.advised);
    return lines.count > 0 ? lines.items[0].text : "";
}

TEST(each_error_line_is_known_as_its_kind_and_no_other_line_is)
{
    StrList rows = str_split(file_text("fixtures/error_lines.txt"), "\n");
    StrList kinds = {0};
    FOR_EACH (const char *, row, rows) {
        const char *line = str_behind(*row, "\t");
        if (!line)
            continue;
        test_context(line);
        EXPECT_TEXT(kind_in(log_scan_text(line)), str_until(*row, "\t"));
        strlist_add(&kinds, str_until(*row, "\t"));
    }
    FOR_ROWS (KnownError, error, known_errors) {
        test_context(error->kind);
        EXPECT(strlist_has(kinds, error->kind));
    }
}

TEST(every_sign_can_match_and_every_check_of_an_error_exists)
{
    FOR_ROWS (KnownError, error, known_errors) {
        FOR_EACH (const char *const, sign, error->signs) {
            test_context(*sign);
            EXPECT_TEXT(kind_in(log_scan_text(str_replace(*sign, "#", "7"))), error->kind);
        }
        FOR_EACH (const char *const, id, error->checks) {
            test_context(*id);
            EXPECT(check_find(*id));
        }
    }
    FOR_ROWS (KnownNoise, noise, known_noise)
        EXPECT_TEXT(kind_in(log_scan_text(noise->sign)), "harmless");
}

TEST(a_log_reads_the_same_in_any_encoding_and_cut_anywhere)
{
    const char *text =
        "训练 \xF0\x9F\x94\xA5\r\n 5%\r10%\r\n\x1B[1;31mRuntimeError\x1B[0m: Failed to "
        "\x1B[1mfind\x1B[0m C compiler\r\nbye";
    Buffer wide = {0};
    buffer_add_text(&wide, "\xFF\xFE");
    buffer_add_bytes(&wide, unicode_encode(text, ENCODING_UTF16LE_BOM));
    const Bytes forms[] = {bytes_of(text), bytes_of(str_format("\xEF\xBB\xBF%s", text)),
                           buffer_bytes(&wide)};
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        for (size_t step = 1; step < 8; step++) {
            LogScan *scan = log_scan_start();
            for (size_t i = 0, size = forms[form].size; i < size; i += step)
                log_scan_add(scan, bytes_slice(forms[form], i, i + step < size ? i + step : size));
            LogSummary log = log_scan_end(scan);
            EXPECT_NUMBER(log.line_count, 4);
            EXPECT_NUMBER(log.errors.count, 1);
            FOR_EACH (const Sighting, sighting, log.errors) {
                EXPECT_NUMBER(sighting->line_number, 3);
                EXPECT_TEXT(sighting->line, "RuntimeError: Failed to find C compiler");
            }
        }
    }
}

TEST(of_a_very_long_line_the_telling_part_is_shown)
{
    Buffer line = {0};
    while (line.size < 3 * LOG_LINE_LIMIT + 9000)
        buffer_add_text(&line, "{\"cell\": 1}, ");
    const char *filler = buffer_text(&line);
    LogSummary log = log_scan_text(str_format("%sUVA is not available%s", filler, filler));
    EXPECT_TEXT(kind_in(log), "vllm-pinned-memory");
    FOR_EACH (const Sighting, sighting, log.errors) {
        EXPECT_PART(sighting->line, "UVA is not available");
        EXPECT(bytes_of(sighting->line).size < 500);
    }
}

TEST(the_cause_comes_before_its_symptoms_and_warnings)
{
    const char *log = "Could not load dynamic library 'libcudnn.so.8'; dlerror: x\n"
                      "Cannot dlopen some GPU libraries\nSegmentation fault\n"
                      "xFormers can't load C++/CUDA extensions\n";
    Diagnoses found = diagnosed(healthy_pc(), log);
    EXPECT_NUMBER(found.count, 2);
    EXPECT_PART(found.items[0].cause, "libcudnn.so.8, a part of cuDNN 8");
    EXPECT_TEXT(command_of(&found.items[0]), "wslcuda install cudnn=8");
    EXPECT_TEXT(found.items[1].sighting.error->kind, "xformers-build");
    EXPECT_TEXT(known_error_in(log)->kind, "missing-library");
}

TEST(a_missing_library_is_traced_to_its_release_only_where_its_name_tells)
{
    static const char *const rows[][2] = {{"libcublas.so.12", "wslcuda install cuda=12"},
                                          {"libcufft.so.12", "wslcuda install cuda=13"},
                                          {"libcudart.so.11.0", "wslcuda install cuda=11"},
                                          {"libcudart.so.10.1", "wslcuda install cuda=10.1"},
                                          {"libnccl.so.2", "wslcuda install nccl"},
                                          {"libcurand.so.10", ""},
                                          {"libcudnn.so.$(id)", ""},
                                          {"libGL.so.1", ""}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_context(rows[i][0]);
        const char *line =
            str_format("libplugin.so failed: %s: cannot open shared object file", rows[i][0]);
        EXPECT_TEXT(command_of(diagnosed(healthy_pc(), line).items), rows[i][1]);
    }
}

TEST(an_error_is_joined_only_with_the_problems_that_lead_to_it)
{
    Sample *pc = healthy_pc();
    const char *log = "RuntimeError: No CUDA GPUs are available\nKilled\n";
    EXPECT_TEXT(diagnosed(pc, log).items[0].sighting.error->kind, "killed");
    sample_break_gpu(pc);
    Diagnoses found = diagnosed(pc, log);
    EXPECT_TEXT(found.items[0].sighting.error->kind, "no-gpu");
    EXPECT_NUMBER(found.items[0].found.count, 1);
    EXPECT_NUMBER(found.items[1].found.count, 0);
    EXPECT_TEXT(found.items[1].sound.items[0].id, "memory.applied");
}
