#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "gpu/recorder.hpp"
#include "gpu/tracer/libraries.hpp"

namespace culprit::gpu::tracer {

// Turns what CUPTI reports of this process into a trace. Any thread may call it.
class Session {
 public:
  // The trace will be the file `stem`.json, and the loaded modules `stem`-N.cubin.
  explicit Session(std::filesystem::path stem) : stem_(std::move(stem)) {}

  void on_call(const CUpti_CallbackData& data);
  void on_module(const CUpti_ModuleResourceData& module);
  void on_record(const CUpti_Activity& record);
  void on_dropped(std::size_t records);
  void on_problem(const std::string& sentence);

  // Replaces the file with all that is known by now. `remark` is a problem of this version alone.
  void write(const std::string& remark = {});

 private:
  struct Function {
    Kind kind = Kind::other_call;
    std::size_t operation = 0;
  };
  // A kernel's symbol, its block's threads and its dynamic shared memory.
  using Configuration = std::tuple<std::string, int, int>;

  Function function_of(const CUpti_CallbackData& data);
  void on_kernel(const CUpti_ActivityKernel4& kernel);

  std::filesystem::path stem_;
  std::mutex mutex_;
  Recorder recorder_;
  std::unordered_map<const char*, Function> functions_;
  std::unordered_set<CUevent> events_without_time_;
  std::map<Configuration, Resources> resources_;
  std::map<std::size_t, Configuration> configurations_;  // By operation
  std::size_t modules_ = 0;
  std::size_t module_bytes_ = 0;
  std::int64_t dropped_ = 0;
  std::vector<std::string> problems_;
};

}  // namespace culprit::gpu::tracer
