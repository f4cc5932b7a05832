// The files are CBOR, which unlike JSON holds any bytes that a command prints.
#include "lab/slurm/task.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/files.hpp"

template <>
struct nlohmann::adl_serializer<culprit::Seconds> {
  static void to_json(json& out, culprit::Seconds duration) { out = duration.count(); }
  static void from_json(const json& in, culprit::Seconds& duration) {
    duration = culprit::Seconds(in.get<double>());
  }
};

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

namespace culprit::process {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Command, arguments, folder, environment, input, timeout, log, output_limit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, ending, code, elapsed, out, err)
}  // namespace culprit::process

namespace culprit::lab {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunTask, command, before, ready, after, ready_timeout, steps_log,
                                   output_folder, output_file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunOutput, result, written, failure)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Machine, gpu, cpu, driver, kernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Conditions, details, caveats, discarded_runs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoundOutput, machine, runs, conditions)
}  // namespace culprit::lab

namespace culprit::lab::slurm {

namespace fs = std::filesystem;
using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, build, runs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, build, round, error, hint)

namespace {

void write(const fs::path& file, const json& value) {
  std::string bytes;
  json::to_cbor(value, bytes);
  write_file(file, bytes);
}

}  // namespace

void write_task(const fs::path& folder, const Task& task) { write(folder / "task", task); }

Task read_task(const fs::path& folder) { return json::from_cbor(read_file(folder / "task")).get<Task>(); }

void write_reply(const fs::path& folder, const Reply& reply) { write(folder / "reply", reply); }

std::optional<Reply> read_reply(const fs::path& folder) {
  // NFS remembers that a name was missing, but a listing shows a new file.
  const auto is_reply = [](const auto& file) { return file.path().filename() == "reply"; };
  if (std::none_of(fs::directory_iterator(folder), {}, is_reply)) return {};
  return json::from_cbor(read_file(folder / "reply")).get<Reply>();
}

}  // namespace culprit::lab::slurm
