/* The little that win/change/image.c needs of Windows, so that it can be fuzzed on Linux. */
#pragma once

#include <stdio.h>
#include <wchar.h>

typedef void *HANDLE;
typedef unsigned long DWORD;
typedef int BOOL;

#define _fseeki64 fseeko
FILE *_wfopen(const wchar_t *path, const wchar_t *mode);
