/* NVIDIA's packages in dpkg's database. */
#pragma once

#include "shared/facts/python.h"

/* Those that are installed, from the text of dpkg's status file. */
Packages dpkg_parse(Bytes status);

/* The same for this machine, read once. */
Packages dpkg_packages(void);

/* For whoever may have run apt: the next look reads the database again. */
void dpkg_forget(void);

/* Returns the one that lists this file, or NULL. */
const char *dpkg_owner(const char *path);

/* Whether it is a part of the Linux driver, or exists only to pull that in. */
bool is_driver_package(const char *name);
