#include "process/service.hpp"

#include "process/child.hpp"

namespace culprit::process {

Service::Service(Command command) {
  auto child = std::make_unique<Child>(std::move(command), Leftovers::keep);
  std::promise<Result> exit;
  result_ = exit.get_future();
  attendant_ =
      std::jthread([child = std::move(child), exit = std::move(exit)](const std::stop_token& stop) mutable {
        bool reported = false;
        try {
          exit.set_value(child->wait(stop));
          reported = true;
          child->attend_leftovers(stop);
        } catch (...) {
          if (!reported) exit.set_exception(std::current_exception());
        }
      });
}

std::optional<Result> Service::result(Seconds patience) const {
  if (result_.wait_for(patience) != std::future_status::ready) return {};
  return result_.get();
}

}  // namespace culprit::process
