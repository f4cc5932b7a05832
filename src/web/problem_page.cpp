#include <nlohmann/json.hpp>

#include "web/pages.hpp"

namespace culprit::web {

std::string problem_page(const std::string& address, const std::string& message, const std::string& hint) {
  return render("problem", {{"message", message}, {"hint", hint}}, {Medium::server, address, message});
}

}  // namespace culprit::web
