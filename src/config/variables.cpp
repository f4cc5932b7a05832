#include "config/variables.hpp"

#include <re2/re2.h>

namespace culprit::config {

std::string expand(const std::string& text,
                   const std::function<std::optional<std::string>(const std::string&)>& value_of) {
  static const RE2 reference(R"((?s)(.*?)(\$\{(\w+)\}|\$(\w+)))");
  re2::StringPiece rest(text);
  std::string expanded, before, whole, braced, bare;
  while (RE2::Consume(&rest, reference, &before, &whole, &braced, &bare))
    expanded += before + value_of(braced + bare).value_or(whole);
  return expanded.append(rest.data(), rest.size());
}

}  // namespace culprit::config
