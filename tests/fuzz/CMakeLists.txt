# The targets run on a stand-in for Linux, so wslcuda.exe's shared code is fuzzed there too.
if(WIN32)
    return()
endif()
set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)

file(GLOB targets CONFIGURE_DEPENDS targets/*.c)
# As objects, so that arena.c comes before the product's library, whose mem.c is then left out.
add_library(fuzz_targets OBJECT ${targets} arena.c harness.c machine.c system.c ../unit/facts_edit.c
            "${PROJECT_SOURCE_DIR}/win/change/image.c")
target_include_directories(fuzz_targets PRIVATE win32)
target_compile_definitions(fuzz_targets PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
target_link_libraries(fuzz_targets PUBLIC core)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS system.c)
file(STRINGS system.c stand_ins REGEX "^STAND_IN")
list(TRANSFORM stand_ins REPLACE "^[^,]*, ([a-z_]+)\\).*" "-Wl,--wrap=\\1")
target_link_options(fuzz_targets INTERFACE ${stand_ins})

add_executable(fuzz_replay replay.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)

# Compiled by ./dev test, so that it cannot rot.
add_library(fuzz_entry OBJECT libfuzzer.c)
target_link_libraries(fuzz_entry PRIVATE fuzz_targets)
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzz_entry fuzz_targets)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
