# Toolchain file that builds against the older glibc in the folder WSLCUDA_SYSROOT.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES WSLCUDA_SYSROOT)
set(CMAKE_SYSROOT "${WSLCUDA_SYSROOT}")
# Debian's gcc looks beside itself for start files and libraries before it looks in a sysroot.
set(CMAKE_EXE_LINKER_FLAGS_INIT "\"-B${WSLCUDA_SYSROOT}/usr/lib64\"")
