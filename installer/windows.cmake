# The resources of wslcuda.exe, and the setup program's helper.
configure_file(installer/win/wslcuda.manifest.in wslcuda.manifest @ONLY)
configure_file(installer/win/wslcuda.rc.in wslcuda.rc @ONLY)
add_custom_command(OUTPUT resources.o
    COMMAND "${CMAKE_RC_COMPILER}" -O coff wslcuda.rc resources.o
    DEPENDS "${CMAKE_BINARY_DIR}/wslcuda.rc" "${CMAKE_BINARY_DIR}/wslcuda.manifest" ${WSLCUDA_ICON}
    VERBATIM)
target_sources(wslcuda PRIVATE "${CMAKE_BINARY_DIR}/resources.o")

add_executable(user_path WIN32 installer/win/user_path.c win/os/stack_guard.c)
target_link_libraries(user_path PRIVATE warnings)
target_link_options(user_path PRIVATE -municode -s)
