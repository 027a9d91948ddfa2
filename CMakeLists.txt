cmake_minimum_required(VERSION 3.16)
project(wslcuda VERSION 0.1.0 LANGUAGES C)

option(WSLCUDA_WINDOWS "Also build wslcuda.exe, with MinGW-w64" ON)
option(WSLCUDA_TESTS "Build the unit tests and the stand-ins" OFF)
option(WSLCUDA_SANITIZE "Build for Linux with ASan and UBSan" OFF)
option(WSLCUDA_WERROR "Treat warnings as errors" OFF)
set(WSLCUDA_DEPS "${CMAKE_BINARY_DIR}/deps" CACHE PATH
    "Folder with the source of inih and Jansson; what is missing there is fetched")
set(WSLCUDA_BIN "${CMAKE_BINARY_DIR}/bin" CACHE PATH "Folder for the programs")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(WIN32)
    set(side win)
    add_compile_definitions(_WIN32_WINNT=0x0A00 UNICODE __USE_MINGW_ANSI_STDIO=1)
    add_link_options(-static)
else()
    set(side wsl)
    add_compile_definitions(_GNU_SOURCE)
    if(WSLCUDA_SANITIZE)
        add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all)
        add_link_options(-fsanitize=address,undefined)
    endif()
endif()

include(cmake/dependencies.cmake)

add_library(warnings INTERFACE)
target_compile_options(warnings INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef
    -Wformat -Wformat-security $<$<BOOL:${WSLCUDA_WERROR}>:-Werror>)

# Everything but main, so that the unit tests link the very same code.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS shared/*.c ${side}/*.c)
list(REMOVE_ITEM core_sources "${PROJECT_SOURCE_DIR}/${side}/main.c")
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC shared ${side})
target_compile_definitions(core PUBLIC WSLCUDA_VERSION="${PROJECT_VERSION}")
target_link_libraries(core PUBLIC warnings inih jansson ${CMAKE_DL_LIBS})

add_executable(wslcuda ${side}/main.c)
target_link_libraries(wslcuda PRIVATE core)
set_target_properties(wslcuda PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WSLCUDA_BIN}")
if(WIN32)
    target_link_options(wslcuda PRIVATE -municode)
elseif(WSLCUDA_WINDOWS)
    include(cmake/windows.cmake)
endif()

if(WSLCUDA_TESTS)
    add_subdirectory(tests)
endif()
include(installer/install.cmake)
