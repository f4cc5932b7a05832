#include "support/temp_folder.hpp"

#include <cerrno>
#include <cstdlib>

#include "base/error.hpp"

namespace culprit::test {

TempFolder::TempFolder() {
  auto name = (std::filesystem::temp_directory_path() / "culprit-test-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw system_error("cannot make " + name, errno);
  path_ = std::filesystem::canonical(name);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace culprit::test
