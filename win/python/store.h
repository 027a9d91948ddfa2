/* Python from the Microsoft Store. Its own files are out of sight, so a folder of aliases below
 * WindowsApps stands for it. */
#pragma once

/* Gives "3.12" for such a folder, and NULL for any other. */
const char *store_python_version(const char *folder);

/* The python.exe of the newest one. Without any, that in WindowsApps only opens the Store: NULL. */
const char *store_python_in(const char *windows_apps);

/* Where its pip installs. */
const char *store_python_user_base(const char *folder);
