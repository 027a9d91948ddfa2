# Turns the JSON files of shared/data into C tables.
find_program(WSLCUDA_PYTHON python3)
if(NOT WSLCUDA_PYTHON)
    message(FATAL_ERROR "The tables in shared/data are compiled with python3, which is not on PATH.")
endif()

# Adds the tables to TARGET, with the rows of any further files. Their headers are shared/data/NAME.h.
function(add_tables target)
    file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shared/data/*.json")
    file(GLOB scripts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/scripts/tables/*.py")
    list(APPEND files ${ARGN})
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_tables")
    set(outputs "${folder}/shared/data/tables.c")
    foreach(file IN LISTS files)
        get_filename_component(name "${file}" NAME_WE)
        list(APPEND outputs "${folder}/shared/data/${name}.h")
    endforeach()
    add_custom_command(OUTPUT ${outputs}
        COMMAND "${WSLCUDA_PYTHON}" -B "${PROJECT_SOURCE_DIR}/scripts/tables" "${folder}/shared/data" ${files}
        DEPENDS ${files} ${scripts} COMMENT "Making C tables from shared/data" VERBATIM)
    target_sources(${target} PRIVATE ${outputs})
    target_include_directories(${target} PUBLIC "${folder}")
endfunction()
