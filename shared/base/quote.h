/* Quoting that keeps text as one word. A word that needs no quotes gets none. */
#pragma once

#include "shared/base/str.h"

/* For CommandLineToArgvW. wsl.exe does not unquote its options, so plain words must stay bare. */
const char *quote_windows_argument(const char *word);

/* For commands that the user pastes. */
const char *quote_posix(const char *word);
const char *quote_powershell(const char *word);

/* For an expression, where even a plain word needs its quotes. */
const char *quote_powershell_text(const char *text);

/* For a file that bash, zsh and fish all read. */
const char *quote_any_shell(const char *word);

/* For showing: drops "user:password@" from an address anywhere in the word. */
const char *url_without_password(const char *word);

const char *quote_all(StrList words, const char *(*quote)(const char *));
