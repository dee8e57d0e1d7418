# What `cmake --install` gives. Every path into it is relative, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Weft)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

set_target_properties(weft weft_device PROPERTIES INSTALL_RPATH $ORIGIN)
# An HDF5 outside the system's folders, such as conda's, must still be found after installing.
set_target_properties(weft PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(weft_device PROPERTIES EXPORT_NAME device)
if(SKBUILD)
  # A wheel has its own `weft` command. It has no symbolic links, so linker scripts serve -lweft.
  set(links NAMELINK_SKIP)
  foreach(library weft weft_device)
    file(WRITE ${PROJECT_BINARY_DIR}/package/lib${library}.so "INPUT(lib${library}.so.${weft_abi})\n")
    install(FILES ${PROJECT_BINARY_DIR}/package/lib${library}.so TYPE LIB)
  endforeach()
else()
  set_target_properties(weft_program PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
  install(TARGETS weft_program)
endif()
install(TARGETS weft weft_device EXPORT WeftTargets LIBRARY ${links}
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

foreach(library weft weft_device)
  get_target_property(headers ${library} WEFT_HEADERS)
  foreach(header IN LISTS headers)
    string(REGEX REPLACE ".*/include/(weft.*)/[^/]+$" \\1 folder ${header})
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
  endforeach()
endforeach()

install(EXPORT WeftTargets NAMESPACE Weft:: DESTINATION ${package_folder})
configure_file(cmake/WeftConfig.cmake.in package/WeftConfig.cmake @ONLY)
write_basic_package_version_file(package/WeftConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/WeftConfig.cmake
              ${PROJECT_BINARY_DIR}/package/WeftConfigVersion.cmake
              cmake/WeftKernels.cmake cmake/WeftPlugin.cmake
        DESTINATION ${package_folder})

function(weft_install_pkg_config name library requires description)
  configure_file(cmake/weft.pc.in package/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

weft_install_pkg_config(weft-device weft_device "" "Weft's devices, streams, memory and kernels")
weft_install_pkg_config(weft weft "weft-device = ${PROJECT_VERSION}" "${PROJECT_DESCRIPTION}")
