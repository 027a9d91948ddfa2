/* Changes one setting of a config file and leaves every other byte as it is. An edit that would
 * cost another setting its effect is refused. */
#pragma once

#include "shared/conf/parse.h"

/* Gives the key a value, where `literal` is the text that will stand in the file. The line that WSL
 * reads is changed; without one, a broken line for the key is mended, or a line is added. */
Error conf_set(const Conf *conf, const char *name, const char *literal, Bytes *edited);

/* Removes every line for the key, since a duplicate left behind would take effect. A comment on
 * such a line stays. */
Error conf_unset(const Conf *conf, const char *name, Bytes *edited);
