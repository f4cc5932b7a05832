#include "base/error.hpp"

#include <cerrno>
#include <system_error>

namespace culprit {
namespace {

std::string hint_for(int error_number) {
  switch (error_number) {
    case ENOSPC:
    case EDQUOT:
      return "free some disk space, then run the same command again";
    case EFBIG:
      return "raise the limit on a file's size (ulimit -f), then run the same command again";
    case EACCES:
    case EROFS:
      return "check the path's permissions, or choose another one";
    default:
      return {};
  }
}

}  // namespace

Error system_error(const std::string& action, int error_number) {
  return Error(action + ": " + std::generic_category().message(error_number), hint_for(error_number));
}

}  // namespace culprit
