/* One question to the other side, through files in the home. docs/formats.md has the protocol. */
#pragma once

#include "shared/facts/facts.h"
#include "shared/os/task.h"
#include "shared/settings/settings.h"

typedef struct {
    const char *nonce;
    long long probe_timeout_seconds;
    const char *environment; /* The Python environment to look at; empty for the active one. */
} Request;

typedef struct {
    const char *home;
    Request request;
    const Schema *schema; /* Of the facts that are asked for. */
    long long start_timeout_ms;
    Task task;
    bool started;         /* The other side has left its mark. */
    long long give_up_at; /* 0 while the other side's process runs. */
    bool over;
    Contact contact;
    void *facts; /* Set once the contact is live. */
} Exchange;

/* Writes the request. If that fails, the exchange is over at once and its contact says why. */
Exchange exchange_open(const char *home, const Schema *schema, const Settings *settings,
                       const char *environment);

/* Starts the other side: `command` with the words and the home that make it answer. May be called
 * again, with another command, if the first ended without leaving the mark. */
void exchange_start(Exchange *exchange, OsCommand command);

/* Never waits. Returns whether the exchange is over. */
bool exchange_poll(Exchange *exchange);

/* Removes the exchange's files, and ends the other side if it gave no reply. */
void exchange_close(Exchange *exchange);

/* The answering side: reads the request and marks that it has started. */
Error exchange_accept(const char *home, const char *nonce, Request *request);
Error exchange_reply(const char *home, const Request *request, const Schema *schema,
                     const void *facts);

/* Returns the changes to the environment that hand a variable across the boundary, with WSLENV's
 * flags. */
StrList exchange_share_variable(StrList environment, const char *name, const char *value,
                                const char *flags);

/* A command that is passed on has no request. It makes only the mark, under the nonce in this
 * variable, since on a shared terminal a program that did not start looks like one that exits 1. */
#define START_MARK_VARIABLE "WSLCUDA_START_MARK"

void exchange_mark_start(const char *home, const char *nonce);

/* Returns whether the mark was made, and removes it. */
bool exchange_take_mark(const char *home, const char *nonce);
