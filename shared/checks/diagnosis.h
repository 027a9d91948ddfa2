/* Joins the errors of a log with what the checks find on this machine. */
#pragma once

#include "shared/checks/checks.h"
#include "shared/compat/log_scan.h"

typedef struct {
    Sighting sighting;
    const char *cause; /* Of this kind of error, anywhere. */
    Findings found;    /* The problems here that lead to it. */
    Findings sound;    /* Without such a problem: what was looked at and is in order. */
    Finding remedy;    /* The advice that holds without one. */
} Diagnosis;

typedef LIST(Diagnosis) Diagnoses;

/* The most telling first. An error that only follows from another in the log is left out. */
Diagnoses diagnose(Sightings errors, const Facts *facts, Findings findings);

/* Gives the finding a known error's advice and command. */
void advise_on_known_error(Finding *finding, const KnownError *error);
