# CMake takes one compiler per build, so wslcuda.exe comes from a nested build of this project.
find_program(MINGW_GCC x86_64-w64-mingw32-gcc)
if(NOT MINGW_GCC)
    message(FATAL_ERROR "wslcuda.exe needs MinGW-w64 (the package gcc-mingw-w64-x86-64). "
                        "To build for Linux alone, pass -DWSLCUDA_WINDOWS=OFF.")
endif()

# The icon is drawn here, because the nested build cannot run what it compiles.
set(icon "${CMAKE_BINARY_DIR}/wslcuda.ico")
add_executable(make_icon installer/icon.c)
target_link_libraries(make_icon PRIVATE warnings m)
add_custom_command(OUTPUT "${icon}" COMMAND make_icon "${icon}" DEPENDS make_icon VERBATIM)
add_custom_target(icon DEPENDS "${icon}")

include(ExternalProject)
ExternalProject_Add(windows
    DEPENDS icon
    SOURCE_DIR "${PROJECT_SOURCE_DIR}"
    BINARY_DIR "${CMAKE_BINARY_DIR}/windows"
    CMAKE_ARGS
        "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_CURRENT_LIST_DIR}/mingw.cmake"
        "-DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE}"
        "-DWSLCUDA_BIN=${WSLCUDA_BIN}"
        "-DWSLCUDA_DEPS=${WSLCUDA_DEPS}"
        "-DWSLCUDA_ICON=${icon}"
        "-DWSLCUDA_TESTS=${WSLCUDA_TESTS}"
        "-DWSLCUDA_WERROR=${WSLCUDA_WERROR}"
    BUILD_ALWAYS ON
    INSTALL_COMMAND "")
