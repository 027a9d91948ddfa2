/* What a restore could not bring back. The distro leaves the list in the home, so that the side
 * that was asked can print it after the status. */
#pragma once

#include "shared/base/str.h"

/* Prints the list at once if it cannot be left under that nonce, which may be NULL. */
void left_out_leave(const char *nonce, StrList sentences);

StrList left_out_take(const char *nonce);
void left_out_print(StrList sentences);
