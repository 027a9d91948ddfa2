/* What `explain` says of an error or a log. */
#pragma once

#include "shared/checks/diagnosis.h"

void explanation_print(const LogSummary *log, Diagnoses diagnoses);
json_t *explanation_to_json(const LogSummary *log, Diagnoses diagnoses);
