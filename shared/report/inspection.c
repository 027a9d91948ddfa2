#include "shared/report/inspection.h"

#include "shared/base/unicode.h"
#include "shared/base/wrap.h"
#include "shared/binary/kernels.h"
#include "shared/checks/software/software.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/report/report.h"

enum { INSPECTION_SCHEMA = 1, INDENT = 2, TEXT_COLUMN = 14 };

/* Only the first row of a part has its label. */
static void print_rows(const char *label, StrList rows)
{
    FOR_EACH (const char *, row, rows) {
        print("%*s%s", INDENT, "", padded(row == rows.items ? label : "", TEXT_COLUMN - INDENT));
        print_wrapped(TEXT_COLUMN, unicode_visible(*row));
    }
}

static StrList kernel_rows(const char *path, const LoadedCode *code)
{
    StrList rows = {0};
    FOR_EACH (const KernelFile, file, code->kernels) {
        StrList most = kernels_main_targets(file->groups);
        StrList all = kernels_targets(file->groups);
        StrList few = {0};
        FOR_EACH (const char *, target, all)
            if (!strlist_has(most, *target))
                strlist_add(&few, *target);
        const char *row = str_join(most, " ");
        if (few.count > 0)
            row = str_format(TR("%s; a few kernels also for %s"), row, str_join(few, " "));
        strlist_add(&rows, file_is_same(file->path, path)
                               ? row
                               : str_format(TR("%s, in %s"), row, file->path));
    }
    return rows;
}

static StrList library_rows(const LoadedCode *code)
{
    StrList rows = {0};
    FOR_EACH (const Library, library, code->libraries) {
        const LibraryFile *winner = library_winner(library);
        strlist_add(&rows, str_format("%s: %s", library->name,
                                      winner ? library_file_text(winner) : TR("not found")));
    }
    return rows;
}

void inspection_print(const char *path, const LoadedCode *code, const Finding *finding)
{
    static const Style styles[] = {[STATUS_SKIP] = STYLE_BOLD,
                                   [STATUS_OK] = STYLE_GREEN,
                                   [STATUS_WARN] = STYLE_YELLOW,
                                   [STATUS_FAIL] = STYLE_RED};
    print_styled(STYLE_BOLD, str_format("%s\n", unicode_visible(path)));
    if (!str_empty(code->cuda))
        print_rows(TR("Built for"), STRLIST(str_format("CUDA %s", code->cuda)));
    print_rows(TR("GPU code"), kernel_rows(path, code));
    print_rows(TR("Libraries"), library_rows(code));
    print_rows(TR("Details"), finding->details);
    print("\n");
    print_styled_wrapped(styles[finding->status], 0, finding->summary);
    report_print_fix(INDENT, finding);
}

json_t *inspection_to_json(const char *path, const LoadedCode *code, const Finding *finding)
{
    Finding copy = *finding;
    return json_pack("{sisssssososo}", "schema", INSPECTION_SCHEMA, "version", WSLCUDA_VERSION,
                     "verdict", status_name(finding->status), "file", json_text(path), "checks",
                     findings_to_json((Findings){&copy, 1}), "code",
                     schema_write(&loaded_code_schema, code));
}
