/* Explains what WSL would warn of in a config file, or would read otherwise than it was meant. */
#pragma once

#include "shared/conf/parse.h"

typedef struct {
    int line;
    const char *message;
    const ConfEntry *entry; /* NULL unless the problem is in a key's line. */
    bool is_silent;         /* WSL itself prints no warning. */
    int header_line;        /* Of a mistyped or broken header that is the cause, or 0. */
} ConfProblem;

typedef LIST(ConfProblem) ConfProblems;

/* In the order of the lines. */
ConfProblems conf_problems(const Conf *conf);

/* What there is to say of a file that is crowded. */
const char *conf_crowding(void);

/* Says how WSL misreads a value that it takes without a warning, or returns NULL. */
const char *conf_misreading(const Conf *conf, const ConfEntry *entry);

/* Whether the line is a setting of WSL's other file. */
bool conf_belongs_in_other_file(const Conf *conf, const ConfEntry *entry);

/* Returns the value as a person sees it in the line, quotes and escapes included. */
const char *conf_written_value(const Conf *conf, const ConfEntry *entry);
