// The only file that includes Boost.Process, which is slow to compile.
#include "process/spawn.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

#include <boost/version.hpp>
#if BOOST_VERSION >= 108600
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
namespace bp = boost::process;
#endif
#include <fcntl.h>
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
  // Boost's start_dir ignores a missing folder.
  const Descriptor folder(::open(command.folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!folder) throw system_error("cannot enter " + command.folder.string(), errno);

  std::vector<std::string> variables;
  for (const auto& [name, value] : command.environment) variables.push_back(name + "=" + value);
  auto environment = null_terminated(variables);
  // Boost's args takes the front() of an empty argument.
  auto words = command.arguments;
  words.front() = locate(command);
  auto arguments = null_terminated(words);

  const auto prepare = [&](auto& executor) {
    if (::fchdir(folder.get()) < 0 || ::dup2(streams.in, STDIN_FILENO) < 0 ||
        ::dup2(streams.out, STDOUT_FILENO) < 0 || ::dup2(streams.err, STDERR_FILENO) < 0) {
      ::_exit(1);
    }
    const auto exec = [&] {
      ::execve(arguments.front(), arguments.data(), environment.data());
      executor.set_error(std::error_code(errno, std::system_category()), "execve");
    };
    supervise(streams.lifeline, leftovers, std::cref(exec));  // by reference, so that nothing is allocated
  };
  try {
    bp::child child(bp::exe = words.front(), bp::extend::on_exec_setup = prepare);
    child.detach();
    return child.id();
  } catch (const bp::process_error& failure) {
    throw system_error("cannot start " + command.arguments.front(), failure.code().value());
  }
}

}  // namespace culprit::process
