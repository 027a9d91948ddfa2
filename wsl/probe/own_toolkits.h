/* The toolkits that wslcuda has made for this user, wherever they lie. The journal knows them. */
#pragma once

#include "shared/base/str.h"

/* Returns their folders, some of which may be gone. `variables` are those of the user's shell. */
StrList own_toolkit_folders(StrList variables);
