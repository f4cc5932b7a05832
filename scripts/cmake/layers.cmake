# Designated initialisers leave out the members that keep their defaults, which -Wextra would report.
# Warnings are errors with the compiler that CI uses. A newer one's new warnings must not stop a user's build.
set(CULPRIT_WARNINGS -Wall -Wextra $<$<VERSION_LESS:$<CXX_COMPILER_VERSION>,13>:-Werror>
                     -Wno-missing-field-initializers)

# culprit_layer(NAME [PUBLIC libraries...] [PRIVATE libraries...] [EXCLUDE regex])
#
# Makes the library culprit::NAME of the .cpp files in and below the current folder. Its headers are
# included as "NAME/file.hpp" through an include folder that holds that one link, so a layer can
# include only the layers that it links.
function(culprit_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  set(include_folder ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${include_folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_folder}/${name} SYMBOLIC)

  add_library(culprit_${name} STATIC ${sources})
  add_library(culprit::${name} ALIAS culprit_${name})
  target_include_directories(culprit_${name} PUBLIC ${include_folder})
  target_compile_options(culprit_${name} PRIVATE ${CULPRIT_WARNINGS})
  target_link_libraries(culprit_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()
