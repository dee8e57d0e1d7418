# Plugins that are wrong, each in its own way.
foreach(flaw none abi entry name)
  add_library(config_plugin_${flaw} MODULE plugin.c)
  target_compile_definitions(config_plugin_${flaw} PRIVATE FLAW_${flaw})
  target_link_libraries(config_plugin_${flaw} PRIVATE Weft::weft)
  set_target_properties(config_plugin_${flaw} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  list(APPEND plugins config_plugin_${flaw})
endforeach()

weft_add_test(registry USES Weft::weft)
add_dependencies(test_config_registry ${plugins})

# The spec is hidden in libweft, so this takes the package itself.
weft_add_test(spec USES weft_core weft_dataformats)
target_include_directories(test_config_spec PRIVATE ${PROJECT_SOURCE_DIR}/core/src)

weft_add_python_test(mistakes)
weft_add_python_test(warnings)
