#include "shared/plan/nvidia_wheels.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/data/nvidia_wheels.h"

/* A part such as libcudnn_ops.so.9 comes with its library. */
static const NvidiaWheel *wheel_with(const char *library, const char *cuda)
{
    const char *stem = str_until(str_or(str_after(library, "lib"), library), "._-");
    FOR_ROWS (NvidiaWheel, wheel, nvidia_wheels)
        if (str_eq(wheel->library, stem) && cuda_wheels_of(cuda))
            return wheel;
    return NULL;
}

static bool is_part_of_toolkit(const NvidiaWheel *wheel, const char *cuda)
{
    return cuda_wheels_of(cuda)->is_toolkit && !wheel->stands_apart;
}

const char *nvidia_wheel_of(const char *library, const char *cuda)
{
    const NvidiaWheel *wheel = wheel_with(library, cuda);
    if (!wheel)
        return NULL;
    if (is_part_of_toolkit(wheel, cuda)) {
        const char *file = cuda_soname(wheel->library, cuda);
        return str_format("%s==%lld.*", wheel->package,
                          version_part(file ? str_behind(file, ".so.") : cuda, 0));
    }
    const char *name = str_format("%s-cu%lld", wheel->package, version_part(cuda, 0));
    const char *own_major = wheel->stands_apart ? str_behind(library, ".so.") : NULL;
    return own_major ? str_format("%s==%lld.*", name, version_part(own_major, 0)) : name;
}

const char *nvidia_wheel_folder(const char *library, const char *cuda)
{
    const NvidiaWheel *wheel = wheel_with(library, cuda);
    if (!wheel)
        return NULL;
    return str_format("nvidia/%s/lib", is_part_of_toolkit(wheel, cuda)
                                           ? cuda_wheels_of(cuda)->nvcc_folder
                                           : wheel->folder);
}

const char *nvidia_wheel_dll_folder(const char *library, const char *cuda)
{
    const NvidiaWheel *wheel = wheel_with(library, cuda);
    if (!wheel)
        return NULL;
    if (is_part_of_toolkit(wheel, cuda))
        return str_format("nvidia\\%s\\bin\\x86_64", cuda_wheels_of(cuda)->nvcc_folder);
    return str_format("nvidia\\%s\\bin", wheel->folder);
}
