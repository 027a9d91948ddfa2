# The companion once more, with the rows of this folder's files and no line of C of its own.
if(WIN32 OR WSLCUDA_SANITIZE)
    return()
endif()

file(GLOB rows CONFIGURE_DEPENDS *.json)
add_executable(wslcuda_made_up "${PROJECT_SOURCE_DIR}/wsl/main.c")
# These tables come before the product's library, whose own are then left out.
add_tables(wslcuda_made_up ${rows})
target_link_libraries(wslcuda_made_up PRIVATE core)
