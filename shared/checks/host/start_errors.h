/* Why a distro does not start: the part of host.wsl that reads wsl.exe's answer. */
#pragma once

#include "shared/checks/subject.h"

void judge_contact(const Subject *subject, Finding *finding, const DistroHalf *half);

/* For WSL's own system.vhd. */
void advise_on_missing_system_disk(const Subject *subject, Finding *finding);

/* Keeps the user from the reinstall that blogs advise. */
void note_disk_is_there(Finding *finding, const Registration *distro);
