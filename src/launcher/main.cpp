// Runs a compiler through ccache, in the environment that lab::CompilerCache gives a build.

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include "launcher/arguments.hpp"

namespace culprit::launcher {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Empty if it cannot be read.
std::string content_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return std::move(text).str();
}

std::string hash_after(const std::string& earlier, const std::string& text) {
  return std::to_string(std::hash<std::string>{}(earlier + text));
}

[[noreturn]] void become(Words command) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  ::execvp(arguments.front(), arguments.data());
  std::perror(arguments.front());
  ::_exit(127);  // as a shell does
}

// `prepare` runs in the new process.
bool succeeds(const Words& command, const auto& prepare) {
  const pid_t child = ::fork();
  if (child == 0) {
    prepare();
    become(command);
  }
  int status = 0;
  return child > 0 && ::waitpid(child, &status, 0) == child && status == 0;
}

// A hash of the files that the command reads, or nothing. `turn` is a file that all builds share for this
// command, and `own` is what their paths differ by.
std::string hash_of_inputs(const Words& listing, const std::string& turn, const std::string& own) {
  // One build's list serves all: where they include other files, they also differ in a listed one.
  const int list = ::open(turn.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (::flock(list, LOCK_EX) != 0) return {};
  if (content_of(turn).empty()) {
    succeeds(listing, [&] {
      const int nothing = ::open("/dev/null", O_RDWR);
      ::dup2(nothing, STDIN_FILENO);
      ::dup2(nothing, STDERR_FILENO);
      ::dup2(list, STDOUT_FILENO);
    });
    const std::string rule = replace_all(content_of(turn), own, "/@/made");
    std::ofstream(turn) << rule;
  }
  const Words files = files_in_rule(replace_all(content_of(turn), "/@/made", own));
  ::close(list);
  std::string hash;
  for (const std::string& file : files) hash = hash_after(hash, content_of(file));
  return hash;
}

// Builds side by side reach the same file together, and would all miss the cache. So the first compiles it
// while the others wait. A wrong guess at "the same" costs time alone: ccache decides what it hands out.
void wait_for_twin(const Words& command) {
  const auto listing = listing_command(command);
  if (!listing) return;
  // Paths are the same in every build but for the name of its folder.
  const auto own = "/" + fs::path(variable("CCACHE_BASEDIR")).parent_path().filename().string() + "/made";
  std::error_code removed;
  std::string call = fs::current_path(removed);
  for (const std::string& word : command) call += "\n" + word;
  const auto turn = variable("CULPRIT_TURNS") + "/" + hash_after("", replace_all(call, own, "/@/made"));
  const auto inputs = hash_of_inputs(*listing, turn, own);
  if (inputs.empty()) return;
  // ccache forgets one of two versions of a file that are compiled at once, unless they are kept apart.
  ::setenv("CCACHE_NAMESPACE", (variable("CCACHE_NAMESPACE") + "-" + inputs).c_str(), 1);
  // The first to come hands this lock on to ccache, which holds it until the object is stored.
  const int lock = ::open((turn + "-" + inputs).c_str(), O_RDWR | O_CREAT, 0666);
  if (::flock(lock, LOCK_EX | LOCK_NB) == 0) return;
  ::flock(lock, LOCK_SH);
  ::close(lock);
}

int launch(const Words& command) {
  // This path lacks the links, which would lead back here.
  if (const auto path = variable("CULPRIT_COMPILER_PATH"); !path.empty()) ::setenv("PATH", path.c_str(), 1);
  const auto ccache = variable("CULPRIT_CCACHE");
  const auto compile = cacheable(command);
  if (ccache.empty() || !compile) become(command);
  Words cached = *compile;
  cached.insert(cached.begin(), ccache);
  if (makes_an_object(command) && !variable("CULPRIT_TURNS").empty()) {
    // A build that ran alone may have stored it. With this prefix, a miss fails at once.
    if (succeeds(cached, [] { ::setenv("CCACHE_PREFIX", "false", 1); })) return 0;
    wait_for_twin(*compile);
  }
  become(cached);
}

}  // namespace
}  // namespace culprit::launcher

int main(int argc, char** argv) {
  const auto command = culprit::launcher::compiler_command({argv, argv + argc});
  if (!command.empty()) return culprit::launcher::launch(command);
  std::fputs("usage: culprit-compile COMPILER [ARGUMENT...]\n", stderr);
  return 2;
}
