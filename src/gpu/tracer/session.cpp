#include "gpu/tracer/session.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <string_view>

#include <pthread.h>

namespace culprit::gpu::tracer {
namespace {

// Without lazy loading, a framework loads gigabytes of kernels that it never launches.
constexpr std::size_t module_bytes_limit = std::size_t{512} << 20;

std::int64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The variants of a function (_ptsz, Async, WithFlags) begin with the same parameters.
template <class Parameters>
const Parameters& parameters(const CUpti_CallbackData& data) {
  return *static_cast<const Parameters*>(data.functionParams);
}

struct Launch {
  CUfunction function;
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  unsigned dynamic_shared_bytes;
};

std::optional<Launch> launch_of(const CUpti_CallbackData& data) {
  const auto launch = [](CUfunction function, const auto& in) {
    return Launch{function,
                  {in.gridDimX, in.gridDimY, in.gridDimZ},
                  {in.blockDimX, in.blockDimY, in.blockDimZ},
                  in.sharedMemBytes};
  };
  const std::string_view name = data.functionName;
  if (name.starts_with("cuGraph") || name.ends_with("MultiDevice")) return std::nullopt;
  if (name.starts_with("cuLaunchKernelEx")) {
    const auto& extended = parameters<cuLaunchKernelEx_params>(data);
    return launch(extended.f, *extended.config);
  }
  const auto& plain = parameters<cuLaunchKernel_params>(data);
  return launch(plain.f, plain);
}

std::uint64_t signature_of(const Launch& launch) {
  auto signature = mix(0, reinterpret_cast<std::uintptr_t>(launch.function));
  for (const unsigned size : launch.grid) signature = mix(signature, size);
  for (const unsigned size : launch.block) signature = mix(signature, size);
  return mix(signature, launch.dynamic_shared_bytes);
}

// The size that an allocation or a plain copy names, or 0.
std::int64_t bytes_of(const CUpti_CallbackData& data, Kind kind) {
  const std::string_view name = data.functionName;
  if (kind == Kind::allocation && !name.starts_with("cuMemAllocPitch")) {
    return static_cast<std::int64_t>(parameters<cuMemAlloc_v2_params>(data).bytesize);
  }
  const auto plain_copies = {"cuMemcpyHtoD", "cuMemcpyDtoH", "cuMemcpyDtoD", "cuMemcpyAsync", "cuMemcpy_"};
  if (name == "cuMemcpy" ||
      std::ranges::any_of(plain_copies, [&](auto copy) { return name.starts_with(copy); })) {
    return static_cast<std::int64_t>(parameters<cuMemcpy_params>(data).ByteCount);
  }
  return 0;
}

const char* direction_of(std::uint8_t copy_kind) {
  switch (copy_kind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
      return "host to device";
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
      return "device to host";
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
      return "host to host";
    default:
      return "device to device";
  }
}

template <class Record>
Activity work_of(const Record& record, std::size_t operation, std::uint64_t bytes = 0) {
  return {.operation = operation,
          .id = record.correlationId,
          .start = static_cast<std::int64_t>(record.start),
          .end = static_cast<std::int64_t>(record.end),
          .bytes = static_cast<std::int64_t>(bytes)};
}

bool write_whole(const std::filesystem::path& path, std::string_view content) {
  const std::string unfinished = path.string() + ".part";
  std::ofstream file(unfinished, std::ios::binary);
  file << content;
  file.close();
  return file.good() && std::rename(unfinished.c_str(), path.c_str()) == 0;
}

}  // namespace

Session::Function Session::function_of(const CUpti_CallbackData& data) {
  const auto [place, added] = functions_.try_emplace(data.functionName);
  if (added) {
    const Kind kind = kind_of_call(data.functionName);
    place->second = {kind, recorder_.number_of({kind, data.functionName})};
  }
  // Libraries order their streams with events that cannot tell the time. Those time nothing.
  if (place->second.kind == Kind::timer_mark &&
      events_without_time_.contains(parameters<cuEventRecord_params>(data).hEvent)) {
    return {Kind::other_call, recorder_.number_of({Kind::other_call, data.functionName})};
  }
  return place->second;
}

void Session::on_call(const CUpti_CallbackData& data) {
  if (data.callbackSite == CUPTI_API_ENTER) {
    *data.correlationData = now();
    return;
  }
  Activity call{.id = data.correlationId,
                .start = static_cast<std::int64_t>(*data.correlationData),
                .end = now(),
                .thread = pthread_self()};
  // We are loaded in the middle of cuInit, and see only its end.
  if (std::string_view(data.functionName) == "cuInit") return;
  const bool succeeded = *static_cast<const CUresult*>(data.functionReturnValue) == CUDA_SUCCESS;

  std::unique_lock lock(mutex_);
  const auto [kind, operation] = function_of(data);
  call.operation = operation;
  call.bytes = bytes_of(data, kind);
  const auto launch = succeeded && kind == Kind::launch ? launch_of(data) : std::nullopt;
  if (launch) {
    call.signature = signature_of(*launch);
  } else if (kind == Kind::launch) {
    call.signature = reinterpret_cast<std::uintptr_t>(parameters<cuGraphLaunch_params>(data).hGraph);
  } else if (succeeded && kind == Kind::timer_read) {
    call.read = static_cast<std::int64_t>(*parameters<cuEventElapsedTime_params>(data).pMilliseconds * 1e6);
  } else if (succeeded && std::string_view(data.functionName) == "cuEventCreate") {
    const auto& event = parameters<cuEventCreate_params>(data);
    events_without_time_.erase(*event.phEvent);
    if ((event.Flags & CU_EVENT_DISABLE_TIMING) != 0) events_without_time_.insert(*event.phEvent);
  }
  if (!recorder_.add_call(call) || !launch || data.symbolName == nullptr) return;

  // The driver may call us back, so it is never asked under the lock.
  lock.unlock();
  const auto threads = static_cast<int>(launch->block[0] * launch->block[1] * launch->block[2]);
  const auto resources = resources_of(launch->function, threads, launch->dynamic_shared_bytes);
  lock.lock();
  if (resources) resources_[{data.symbolName, threads, launch->dynamic_shared_bytes}] = *resources;
}

void Session::on_module(const CUpti_ModuleResourceData& module) {
  const std::scoped_lock lock(mutex_);
  module_bytes_ += module.cubinSize;
  if (module_bytes_ > module_bytes_limit) return;
  // A module that cannot be saved costs only its instruction counts, and the reader says so.
  write_whole(stem_.string() + "-" + std::to_string(modules_++) + ".cubin",
              {module.pCubin, module.cubinSize});
}

// CUPTI only ever appends to its records, so the oldest layout reads those of any version.
void Session::on_record(const CUpti_Activity& record) {
  const std::scoped_lock lock(mutex_);
  if (record.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    on_kernel(reinterpret_cast<const CUpti_ActivityKernel4&>(record));
  } else if (record.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const auto& copy = reinterpret_cast<const CUpti_ActivityMemcpy&>(record);
    recorder_.add_work(
        work_of(copy, recorder_.number_of({Kind::copy, direction_of(copy.copyKind)}), copy.bytes));
  } else if (record.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    const auto& fill = reinterpret_cast<const CUpti_ActivityMemset&>(record);
    recorder_.add_work(work_of(fill, recorder_.number_of({Kind::copy, "fill"}), fill.bytes));
  }
}

void Session::on_kernel(const CUpti_ActivityKernel4& kernel) {
  // It was still running at the exit, or CUPTI had no room for its times.
  if (kernel.start == 0 || kernel.end == 0) {
    ++dropped_;
    return;
  }
  const char* name = kernel.name != nullptr ? kernel.name : "unnamed";
  const Shape shape{.grid = {kernel.gridX, kernel.gridY, kernel.gridZ},
                    .block = {kernel.blockX, kernel.blockY, kernel.blockZ},
                    .registers = kernel.registersPerThread,
                    .shared_bytes = kernel.staticSharedMemory + kernel.dynamicSharedMemory};
  const std::size_t operation = recorder_.number_of({Kind::kernel, name, shape});
  configurations_.try_emplace(operation, name, kernel.blockX * kernel.blockY * kernel.blockZ,
                              int{kernel.dynamicSharedMemory});
  recorder_.add_work(work_of(kernel, operation));
}

void Session::on_dropped(std::size_t records) {
  const std::scoped_lock lock(mutex_);
  dropped_ += static_cast<std::int64_t>(records);
}

void Session::on_problem(const std::string& sentence) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::find(problems_, sentence) == problems_.end()) problems_.push_back(sentence);
}

void Session::write(const std::string& remark) {
  const std::scoped_lock lock(mutex_);
  Trace trace = recorder_.trace();
  for (const auto& [operation, configuration] : configurations_) {
    if (const auto found = resources_.find(configuration); found != resources_.end()) {
      trace.operations[operation].shape.local_bytes = found->second.local_bytes;
      trace.operations[operation].shape.occupancy = found->second.occupancy;
    }
  }
  trace.dropped_records = dropped_;
  trace.problems = problems_;
  if (!remark.empty()) trace.problems.push_back(remark);
  const std::string path = stem_.string() + ".json";
  if (!write_whole(path, serialise(trace))) std::perror(("culprit's tracer cannot write " + path).c_str());
}

}  // namespace culprit::gpu::tracer
