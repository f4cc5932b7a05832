#include "process/spawn.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <tuple>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptor.hpp"
#include "base/error.hpp"

namespace culprit::process {
namespace {

std::string locate(const Command& command) {
  const auto& name = command.arguments.at(0);
  if (name.find('/') != std::string::npos) return name;
  const auto path = command.environment.find("PATH");
  const auto found = find_program(name, path == command.environment.end() ? "" : path->second);
  if (!found) throw Error("cannot find the program " + name, "install it, or add its folder to PATH");
  return *found;
}

std::vector<char*> null_terminated(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](auto& text) { return text.data(); });
  return pointers;
}

}  // namespace

pid_t spawn(const Command& command, Streams streams, Leftovers leftovers) {
  const Descriptor folder(::open(command.folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!folder) throw system_error("cannot enter " + command.folder.string(), errno);

  std::vector<std::string> variables;
  for (const auto& [name, value] : command.environment) variables.push_back(name + "=" + value);
  auto environment = null_terminated(variables);
  auto words = command.arguments;
  words.front() = locate(command);
  auto arguments = null_terminated(words);

  // A failed exec writes its error to this pipe, and one that works closes it.
  const auto action = "cannot start " + command.arguments.front();
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) < 0) throw system_error(action, errno);
  Descriptor reader(ends[0]), writer(ends[1]);
  const auto exec = [&] {
    ::execve(arguments.front(), arguments.data(), environment.data());
    std::ignore = ::write(writer.get(), &errno, sizeof errno);
  };

  const pid_t supervisor = ::fork();
  if (supervisor < 0) throw system_error(action, errno);
  if (supervisor == 0) {
    if (::fchdir(folder.get()) < 0 || ::dup2(streams.in, STDIN_FILENO) < 0 ||
        ::dup2(streams.out, STDOUT_FILENO) < 0 || ::dup2(streams.err, STDERR_FILENO) < 0) {
      ::_exit(1);
    }
    supervise(streams.lifeline, leftovers, std::cref(exec));  // by reference, so that nothing is allocated
  }
  writer.close();
  int failure = 0;
  if (TEMP_FAILURE_RETRY(::read(reader.get(), &failure, sizeof failure)) <= 0) return supervisor;
  TEMP_FAILURE_RETRY(::waitpid(supervisor, nullptr, 0));
  throw system_error(action, failure);
}

}  // namespace culprit::process
