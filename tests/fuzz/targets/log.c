#include "shared/checks/diagnosis.h"
#include "shared/report/explanation.h"
#include "tests/fuzz/fuzz.h"

static const char *explanation_of(Bytes input, size_t step)
{
    LogScan *scan = log_scan_start();
    for (size_t i = 0; i < input.size; i += step)
        log_scan_add(scan, bytes_slice(input, i, i + step < input.size ? i + step : input.size));
    LogSummary log = log_scan_end(scan);
    Diagnoses diagnoses = diagnose(log.errors, &(Facts){0}, (Findings){0});
    explanation_print(&log, diagnoses);
    return json_dumps(explanation_to_json(&log, diagnoses), 0);
}

FUZZ_TARGET(log)
{
    const char *whole = explanation_of(input, input.size);
    REQUIRE(whole && str_eq(whole, explanation_of(input, 5)));
    REQUIRE(!str_has_control(str_replace(machine_printed(), "\n", "")));
}
