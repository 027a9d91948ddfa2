#pragma once

#include "shared/install/install.h"

/* The folders whose DLLs it brings: the toolkit, after the cuDNN that was installed beside it. */
StrList selection_roots(const Selection *selection);

/* As NAME=value, with one PATH=folder for each folder, in the order of the search. */
StrList selection_settings(const Selection *selection);
