/* What each release of TensorFlow needs to be built, where its checkout does not say. */
#pragma once

#include "shared/data/milestones.h"

/* Returns NULL for a release that is newer than the table. */
const char *tensorflow_tested_bazel(const char *version);

/* As pip names them. */
StrList tensorflow_build_packages(const char *version);

/* The wheel's pins on NumPy and h5py. */
StrList tensorflow_wheel_pins(const char *version);

/* Whether those have no first-hand source. */
bool tensorflow_wheel_pins_are_unconfirmed(const char *version);

const char *tensorflow_oldest_gcc(const char *version);

/* Whether an old pin on that package can rule out a new Python. */
bool pin_can_limit_python(const char *package);

/* The newest Python for which a version that meets the requirement has a wheel; NULL for no limit.
 */
const char *newest_python_for(const char *requirement);

/* The oldest clang that compiles CUDA for that GPU. */
const char *oldest_clang_for(int sm);
