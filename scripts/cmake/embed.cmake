# culprit_embed(TARGET FUNCTION ROOT files...)
#
# Builds files into TARGET, which declares `std::span<const culprit::EmbeddedFile> FUNCTION();` to
# read them. FUNCTION is a qualified name, and the files' paths are relative to ROOT.
function(culprit_embed target function root)
  string(MAKE_C_IDENTIFIER ${function} stem)
  string(REGEX MATCH "^(.*)::([^:]+)$" _ ${function})
  set(scope ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})
  set(entries "")
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/${file})
    file(READ ${root}/${file} bytes HEX)
    file(SIZE ${root}/${file} size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "    {\"${file}\", {\"${bytes}\", ${size}}},\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp)
  file(GENERATE OUTPUT ${source} CONTENT "#include \"base/embedded.hpp\"
namespace ${scope} {
std::span<const culprit::EmbeddedFile> ${name}() {
  static constexpr culprit::EmbeddedFile files[] = {\n${entries}  };
  return files;
}
}\n")
  target_sources(${target} PRIVATE ${source})
endfunction()
