/* Addresses in what is shared. A secret can stand anywhere but in the host, so an address is kept
 * whole only if all of it is known to be harmless. */
#pragma once

#include "shared/base/str.h"

/* Returns the address itself, or else SCHEME://HOST/PRIVATE. A repository keeps its commit. */
const char *address_to_share(const char *address);

/* The same for the remote of a git checkout, in any form that git takes. */
const char *remote_to_share(const char *remote);

/* The same for the address in a line of pins. */
const char *pin_to_share(const char *line);

/* The same for every address in a text. */
const char *text_to_share(const char *text);

/* Whether only its host is on record. */
bool address_is_withheld(const char *address);

/* Whether it is a maker's own index, which has no private package. */
bool index_is_open_to_all(const char *address);

/* With its port. An odd password can make it doubtful, and then it is "unknown.invalid". */
const char *address_host(const char *address);

/* Returns the "@COMMIT" or "@COMMIT#subdirectory=PATH" that ends a repository's address, or "". */
const char *address_commit(const char *address);

/* Returns the parts that may be secret, such as a password, a token or an account. */
StrList address_secrets(const char *address);

/* Splits a list at blanks, but not at one inside a password. */
StrList addresses_in(const char *text);
