#pragma once

#include <string>
#include <string_view>

namespace culprit::binary {

// A symbol as its source spells it, "void ns::copy<float>(float*, int)", without what a compiler adds for a
// private or a specialised copy.
[[nodiscard]] std::string demangle(std::string_view symbol);

// The same without the namespaces that hold a digit, as the versioned ones of template libraries do.
[[nodiscard]] std::string versionless(const std::string& name);

// The same without namespaces, result and parameters: "copy<float>".
[[nodiscard]] std::string short_name(const std::string& name);

// The same without template arguments: "copy".
[[nodiscard]] std::string family_of(const std::string& short_name);

}  // namespace culprit::binary
