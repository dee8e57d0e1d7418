# The package `weft`. In a build tree it is whole under python/, for PYTHONPATH.
if(WEFT_PYTHON)
  set(Python_EXECUTABLE ${WEFT_PYTHON})
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(dlpack REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(weft_python MODULE ${sources})
target_link_libraries(weft_python PRIVATE weft_app dlpack::dlpack Python::Module)
target_compile_definitions(weft_python PRIVATE Py_LIMITED_API=0x030B0000)
set_target_properties(weft_python PROPERTIES OUTPUT_NAME _core PREFIX "" SUFFIX .abi3.so
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/weft INSTALL_RPATH $ORIGIN/lib)

if(SKBUILD)
  install(TARGETS weft_python DESTINATION .)
else()
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/weft)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} weft/*.py)
  foreach(file IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${CMAKE_CURRENT_BINARY_DIR}/${file} SYMBOLIC)
  endforeach()
endif()
