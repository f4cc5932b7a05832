#pragma once

#include <future>
#include <optional>
#include <thread>

#include "process/process.hpp"

namespace culprit::process {

// A command that runs beside us, such as a server. What it leaves running when it exits keeps
// running too. All of it ends with the object.
class Service {
 public:
  explicit Service(Command command);

  // The command's result, if it has exited within `patience`.
  [[nodiscard]] std::optional<Result> result(Seconds patience) const;

 private:
  std::shared_future<Result> result_;
  std::jthread attendant_;
};

}  // namespace culprit::process
