add_library(weft_device SHARED)
add_library(Weft::device ALIAS weft_device)
target_link_libraries(weft_device PRIVATE weft_utilities)
target_include_directories(weft_device PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/utilities/include>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(weft_device PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
