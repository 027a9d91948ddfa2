/* The findings of one status, for people and for scripts. */
#pragma once

#include "shared/checks/checks.h"

void report_print(const Facts *facts, Findings findings, bool verbose);
void report_print_finding(const Finding *finding, bool verbose);

/* The advice and the commands alone. */
void report_print_fix(int indent, const Finding *finding);

json_t *findings_to_json(Findings findings);
json_t *report_to_json(const Facts *facts, Findings findings);

const char *report_markdown(const Facts *facts, Findings findings);

/* One page that needs no other file and no script. It is pure ASCII. */
const char *report_html(const Facts *facts, Findings findings, const char *language);

/* Reads the facts out of a saved `status --json`. */
Error report_read_facts(const char *path, Facts *facts);
