#include "gpu/trace.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace culprit::gpu {

using nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(Kind, {{Kind::other_call, "call"},
                                    {Kind::kernel, "kernel"},
                                    {Kind::copy, "copy"},
                                    {Kind::launch, "launch"},
                                    {Kind::copy_request, "copy request"},
                                    {Kind::wait, "wait"},
                                    {Kind::allocation, "allocation"},
                                    {Kind::release, "release"},
                                    {Kind::timer_mark, "timer mark"},
                                    {Kind::timer_read, "timer read"}})

void to_json(json& out, const Operation& operation) {
  out = {{"kind", operation.kind}, {"name", operation.name}};
  if (operation.kind != Kind::kernel) return;
  const Shape& shape = operation.shape;
  out.update({{"grid", shape.grid},
              {"block", shape.block},
              {"registers", shape.registers},
              {"shared_bytes", shape.shared_bytes}});
  if (shape.local_bytes) out["local_bytes"] = *shape.local_bytes;
  if (shape.occupancy) out["occupancy"] = *shape.occupancy;
}

void from_json(const json& in, Operation& operation) {
  operation = {.kind = in.at("kind"), .name = in.at("name")};
  if (operation.kind != Kind::kernel) return;
  Shape& shape = operation.shape;
  shape = {in.at("grid"), in.at("block"), in.at("registers"), in.at("shared_bytes")};
  if (in.contains("local_bytes")) shape.local_bytes = in.at("local_bytes").get<int>();
  if (in.contains("occupancy")) shape.occupancy = in.at("occupancy").get<double>();
}

// A run has thousands of tallies, so each is a row of numbers in the order of its members.
template <class SomeTally>
auto columns_of(SomeTally& tally) {
  return std::tie(tally.operation, tally.timed, tally.count, tally.bytes, tally.handovers, tally.inside.total,
                  tally.inside.longest, tally.wall.total, tally.wall.longest, tally.read.total,
                  tally.read.longest, tally.first, tally.last, tally.longest_gap);
}

void to_json(json& out, const Tally& tally) {
  out = std::apply([](const auto&... column) { return json::array({column...}); }, columns_of(tally));
}

void from_json(const json& in, Tally& tally) {
  std::size_t index = 0;
  std::apply([&](auto&... column) { (in.at(index++).get_to(column), ...); }, columns_of(tally));
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, operations, phases, dropped_records, problems)

Kind kind_of_call(std::string_view name) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (has("cuLaunchKernel") || has("cuLaunchCooperative") || has("cuGraphLaunch")) return Kind::launch;
  if (has("cuMemcpy")) return has("Async") || has("DtoD") ? Kind::copy_request : Kind::wait;
  if (has("cuMemset")) return Kind::copy_request;
  if (has("Synchronize") || has("cuStreamQuery") || has("cuEventQuery")) return Kind::wait;
  if (has("cuMemAlloc") || has("cuMemHostAlloc") || has("cuMemHostRegister") || has("cuMemCreate")) {
    return Kind::allocation;
  }
  if (has("cuMemFree") || has("cuMemHostUnregister") || has("cuMemRelease")) return Kind::release;
  if (has("cuEventRecord")) return Kind::timer_mark;
  if (has("cuEventElapsedTime")) return Kind::timer_read;
  return Kind::other_call;
}

std::string serialise(const Trace& trace) {
  return json(trace).dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
}

std::optional<Trace> parse_trace(std::string_view text) {
  try {
    auto trace = json::parse(text).get<Trace>();
    const auto sound = [&](const Tally& tally) {
      return tally.operation < trace.operations.size() && tally.count > 0 && tally.first <= tally.last;
    };
    const auto all_sound = [&](const Phase& phase) { return std::ranges::all_of(phase, sound); };
    if (!std::ranges::all_of(trace.phases, all_sound)) return std::nullopt;
    return trace;
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

}  // namespace culprit::gpu
