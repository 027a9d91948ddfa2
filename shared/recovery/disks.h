#pragma once

#include "shared/facts/host.h"

/* Finds ext4.vhdx files that no distro uses: where WSL puts them, and up to two folders deep below
 * each of the roots. For Windows. */
StrList find_stray_disks(Registrations distros, StrList roots);
