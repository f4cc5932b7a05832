#include "lab/load_watch.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view loaded_mark = "calling init: ";

// Lists Python's packages at exit, in the loader's words, and hands over to the sitecustomize that it hides.
constexpr auto python_hook = R"py(import atexit, os, sys
def report(folder=os.path.dirname(__file__)):
    files = [getattr(m, "__dict__", {}).get("__file__") for n, m in list(sys.modules.items()) if "." not in n]
    if os.path.isdir(folder):
        with open(os.path.join(folder, "loaded.python"), "a", errors="surrogateescape") as out:
            out.writelines("calling init: %s\n" % file for file in files if file)
atexit.register(report)
sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
hook = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = hook
)py";

fs::path records_of(const Build& build, std::size_t workload) {
  return build.entry.folder / fmt::format("loads-{:08x}-{}", ::getpid(), workload);
}

// The name that all copies and versions of a library share, or "" for any other file.
std::string library_name(const fs::path& file) {
  const auto name = file.filename().string(), folder = file.parent_path().filename().string();
  const auto stem = name.substr(0, name.find('.'));
  if (name == "__init__.py") return folder;
  if (name.ends_with(".py")) return stem;
  if (!name.ends_with(".so") && name.find(".so.") == std::string::npos) return {};
  if (glob_matches("*/compiled/v1.*", file)) return folder + ".jl";
  if (name.starts_with("lib")) return stem;
  // Many packages call their extension module _C.
  return stem.starts_with('_') ? folder + "." + stem : stem;
}

// Whether Python could import it by a top-level name, given where projects keep and install their packages.
bool is_importable(const fs::path& file, const Build& build) {
  const bool is_package = file.filename() == "__init__.py";
  const auto home = is_package ? file.parent_path().parent_path() : file.parent_path();
  if (home.filename() == "site-packages" || home.filename() == "dist-packages") return true;
  return is_package && (home == build.checkout() || home == build.checkout() / "src" ||
                        home == build.checkout() / "python");
}

std::vector<fs::path> loaded_files(const fs::path& records) {
  std::vector<fs::path> files;
  for (const auto& record : fs::directory_iterator(records)) {
    if (record.path().stem() != "loaded") continue;
    const auto text = read_file(record);
    for (const auto line : split_lines(text)) {
      const auto mark = line.find(loaded_mark);
      if (mark != std::string_view::npos) files.emplace_back(line.substr(mark + loaded_mark.size()));
    }
  }
  return files;
}

bool lies_in(const fs::path& file, const fs::path& folder) {
  return !folder.empty() && file.native().starts_with(fs::weakly_canonical(folder).native() + '/');
}

}  // namespace

const std::set<std::string>& LoadWatch::libraries_of(const Build& build) {
  const auto [found, is_new] = libraries_.try_emplace(build.entry.folder);
  if (!is_new) return found->second;
  constexpr auto options = fs::directory_options::skip_permission_denied;
  for (fs::recursive_directory_iterator walk(build.entry.folder, options), end; walk != end; ++walk) {
    const auto& file = walk->path();
    if (file.filename() == ".git") walk.disable_recursion_pending();
    if (file.extension() == ".py" && !is_importable(file, build)) continue;
    if (auto name = library_name(file); !name.empty()) found->second.insert(std::move(name));
  }
  return found->second;
}

bool LoadWatch::is_due(const Build& build, std::size_t workload) {
  return !watched_.contains({build.entry.folder, workload}) && !libraries_of(build).empty();
}

void LoadWatch::prepare(const Build& build, std::size_t workload, process::Environment& environment) {
  watched_.insert({build.entry.folder, workload});
  const auto records = records_of(build, workload);
  write_file(records / "sitecustomize.py", python_hook);
  auto& python_path = environment["PYTHONPATH"];
  python_path = records.string() + (python_path.empty() ? "" : ":" + python_path);
  if (environment.emplace("LD_DEBUG", "files").second) environment["LD_DEBUG_OUTPUT"] = records / "loaded";
}

LoadWatch::Strays LoadWatch::collect(const Build& build, std::size_t workload, const Suite& suite) {
  const auto records = records_of(build, workload);
  if (!fs::exists(records)) return {};
  Strays strays;
  std::set<std::string> own;
  for (const auto& loaded : loaded_files(records)) {
    const auto name = library_name(loaded);
    if (!libraries_of(build).contains(name)) continue;
    std::error_code ignored;
    const auto file = fs::weakly_canonical(build.checkout() / loaded, ignored);
    if (lies_in(file, build.entry.folder) || lies_in(file, suite.copy.folder) ||
        lies_in(file, suite.pinned.folder)) {
      own.insert(name);
    } else {
      strays.emplace(name, file.filename() == "__init__.py" ? file.parent_path() : file);
    }
  }
  remove_folder(records);
  std::erase_if(strays, [&](const auto& stray) { return own.contains(stray.first); });
  return strays;
}

}  // namespace culprit::lab
