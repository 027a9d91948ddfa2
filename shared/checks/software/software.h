/* Words and advice that the checks of libraries, toolkits and frameworks share. */
#pragma once

#include "shared/checks/subject.h"
#include "shared/plan/plan.h"

Constraints subject_constraints(const Subject *subject);

/* Returns the earlier check whose failure keeps programs from the GPU, or NULL. */
const char *gpu_blocker(const Subject *subject);

/* With --os windows where that is judged. */
const char *verify_command(const Subject *subject);

/* "CUDA 12.6 in /usr/local/cuda-12.6" */
const char *toolkit_text(const Toolkit *toolkit);

/* "line 12 of /home/me/.bashrc". Returns NULL if the line is not known. */
const char *origin_text(const Origin *origin);

/* The path, then its owner and how the loader comes to it. */
const char *library_file_text(const LibraryFile *file);

/* Notes which file loads, and which ones it shadows. Takes NULL. */
void note_resolution(Finding *finding, const Library *library);

/* Says how to stop the loader from finding this file first. */
void advise_to_unshadow(Finding *finding, const LibraryFile *file);

/* Offers the edit of the line that does so. */
void offer_to_unshadow(Finding *finding, const LibraryFile *file);

/* Proposes to make the toolkit the shell's own. */
void propose_toolkit(const Subject *subject, Finding *finding, const Toolkit *toolkit);

void propose_apt_install(Finding *finding, const char *package);

/* A folder to propose for an environment that replaces this one; NULL leaves it to `install`. */
const char *new_environment_beside(const Environment *environment);

/* The parts of a framework's check. */
void judge_framework_libraries(const Subject *subject, Finding *finding,
                               const GpuPackage *descriptor);
void judge_framework_packages(const Subject *subject, Finding *finding,
                              const GpuPackage *descriptor);

/* "PyTorch 2.8.0+cu128" */
const char *framework_text(const Subject *subject, const GpuPackage *descriptor);

/* The commands that follow are for keeping the driver. */
void advise_newer_driver_or_else(const Subject *subject, Finding *finding, const char *driver);
