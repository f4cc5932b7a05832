#include "process/child.hpp"

#include <algorithm>
#include <cerrno>

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "process/spawn.hpp"

namespace culprit::process {
namespace {

struct Ends {
  Descriptor ours;
  Descriptor theirs;
};

Ends make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) < 0) throw system_error("cannot make a pipe", errno);
  ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Ends make_lifeline() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) < 0) {
    throw system_error("cannot make a socket pair", errno);
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor make_input(const std::string& text) {
  Descriptor file(::memfd_create("input", MFD_CLOEXEC));
  if (!file || ::pwrite(file.get(), text.data(), text.size(), 0) != std::ssize(text)) {
    throw system_error("cannot prepare a command's input", errno);
  }
  return file;
}

}  // namespace

Child::Child(Command command, Leftovers leftovers) : command_(std::move(command)) {
  throw_if_interrupted();
  if (!command_.log.empty()) {
    log_.open(command_.log, std::ios::app | std::ios::binary);
    if (!log_) throw system_error("cannot write " + command_.log.string(), errno);
  }
  const auto input = make_input(command_.input);
  auto out = make_pipe(), err = make_pipe(), lifeline = make_lifeline();
  const auto& err_end = log_.is_open() ? out.theirs : err.theirs;  // one pipe keeps a log's lines in order
  supervisor_ =
      spawn(command_, {input.get(), out.theirs.get(), err_end.get(), lifeline.theirs.get()}, leftovers);
  outputs_ = {std::move(out.ours), std::move(err.ours)};
  lifeline_ = std::move(lifeline.ours);
}

Child::~Child() {
  ::shutdown(lifeline_.get(), SHUT_RDWR);
  while (::waitpid(supervisor_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

Result Child::wait(const std::stop_token& cancel) {
  const auto time_left = [&] { return command_.timeout.value_or(Seconds::max()) - clock_.elapsed(); };
  while (!poll(time_left(), true)) {
    throw_if_interrupted();
    if (const auto ending = passed_limit(cancel)) {
      result_.ending = *ending;
      result_.elapsed = clock_.elapsed();
      return std::move(result_);
    }
  }
  // A signal sent to a whole service reaches the command too, and must not pass for its own failure.
  throw_if_interrupted();
  ExitReport report{};
  if (::read(lifeline_.get(), &report, sizeof report) != sizeof report) {
    throw Error("lost track of " + command_.arguments.back(),
                "the machine may be out of memory or processes");
  }
  for (std::size_t stream = 0; stream < outputs_.size(); ++stream) {
    while (output_size_ <= command_.output_limit && take_output(stream)) {
    }
  }
  const bool exited = WIFEXITED(report.wait_status);
  result_.ending = exited ? Ending::exited : Ending::signalled;
  if (output_size_ > command_.output_limit) result_.ending = Ending::too_much_output;
  result_.code = exited ? WEXITSTATUS(report.wait_status) : WTERMSIG(report.wait_status);
  result_.elapsed = std::chrono::nanoseconds(report.nanoseconds);
  return std::move(result_);
}

void Child::attend_leftovers(const std::stop_token& cancel) {
  while (!cancel.stop_requested()) poll(interrupt_latency, false);
}

bool Child::poll(Seconds patience, bool watch_exit) {
  std::array<pollfd, 3> watched{{{outputs_[0].get(), POLLIN},
                                 {outputs_[1].get(), POLLIN},
                                 {watch_exit ? lifeline_.get() : -1, POLLIN}}};
  const auto wait = std::clamp<Seconds>(patience, Seconds(0), interrupt_latency);
  ::poll(watched.data(), watched.size(),
         static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(wait).count()));
  for (std::size_t stream = 0; stream < outputs_.size(); ++stream) {
    if (watched[stream].revents != 0) take_output(stream);
  }
  return watched[2].revents != 0;
}

bool Child::take_output(std::size_t stream) {
  std::array<char, 65536> buffer;
  const auto size = ::read(outputs_[stream].get(), buffer.data(), buffer.size());
  if (size == 0) outputs_[stream].close();
  if (size <= 0) return false;
  output_size_ += size;
  if (output_size_ > command_.output_limit) return false;
  if (!log_.is_open()) {
    (stream == 0 ? result_.out : result_.err).append(buffer.data(), size);
  } else if (!log_.write(buffer.data(), size).flush()) {
    throw system_error("cannot write " + command_.log.string(), errno);
  }
  return true;
}

std::optional<Ending> Child::passed_limit(const std::stop_token& cancel) const {
  if (cancel.stop_requested()) return Ending::cancelled;
  if (output_size_ > command_.output_limit) return Ending::too_much_output;
  if (command_.timeout && clock_.elapsed() >= *command_.timeout) return Ending::timed_out;
  return {};
}

}  // namespace culprit::process
