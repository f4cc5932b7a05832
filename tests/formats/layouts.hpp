#pragma once

// A small writer for each layout of each format, shared by the property tests, the fuzzer's first
// inputs and the benchmark.

#include <string>
#include <string_view>
#include <vector>

namespace culprit::formats {

struct Planted {
  std::string name;
  std::string value;
};

struct Layout {
  std::string_view format;
  std::string_view variant;
  double scale;  // from a planted value to the deciding reading's
  std::string_view head;
  std::string_view row;  // NAME and VALUE stand for a case's
  std::string_view between;
  std::string_view tail;

  [[nodiscard]] std::string write(const std::vector<Planted>& cases) const {
    std::string text(head);
    for (const Planted& planted : cases) {
      std::string filled(row);
      fill(filled, "NAME", planted.name);
      fill(filled, "VALUE", planted.value);
      text += &planted == &cases.front() ? "" : between;
      text += filled;
    }
    return text.append(tail);
  }

 private:
  static void fill(std::string& text, std::string_view mark, const std::string& content) {
    for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at + content.size())) {
      text.replace(at, mark.size(), content);
    }
  }
};

// clang-format off
inline const std::vector<Layout> layouts = {
    {"lines", "text", 1e-6, "", "NAME VALUE us\n", "", ""},
    {"google-benchmark", "json", 1e-6, "{\n  \"context\": {\"num_cpus\": 4},\n  \"benchmarks\": [\n",
     R"(    {
      "name": "NAME",
      "family_index": 0,
      "per_family_instance_index": 0,
      "run_name": "NAME",
      "run_type": "iteration",
      "repetitions": 1,
      "repetition_index": 0,
      "threads": 1,
      "iterations": 18250,
      "real_time": VALUE,
      "cpu_time": 3.8174029371094815e+01,
      "time_unit": "us"
    })", ",\n", "\n  ]\n}\n"},
    {"google-benchmark", "csv", 1e-3,
     "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,error_message\n",
     "\"NAME\",10,VALUE,3,ms,,5e6,,,\n", "", ""},
    {"google-benchmark", "console", 1e-9, "-----\nBenchmark   Time   CPU   Iterations UserCounters...\n-----\n",
     "NAME   VALUE ns   3.00 ns   100 hits=2k\n", "", ""},
    {"nvbench", "json", 1, R"({"devices": [{"sm_version": 900}], "benchmarks": [{"name": "scan", "states": [)",
     R"({"name": "T=NAME", "summaries": [{"tag": "nv/cold/time/gpu/mean", "hint": "duration",
         "data": [{"name": "value", "type": "float64", "value": "VALUE"}]}], "is_skipped": false})", ",\n", "]}]}\n"},
    {"nvbench", "log", 1e-3, "# Log\n",
     "Run:  [1/2] NAME [Device=0]\nPass: Cold: VALUEms GPU, 0.5ms CPU, 0.50s total GPU, 900x\n", "", ""},
    {"pytest-benchmark", "json", 1, R"({"machine_info": {"python_version": "3"}, "benchmarks": [)",
     R"({"fullname": "t.py::NAME", "stats": {"min": 0.1, "median": VALUE, "rounds": 5}})", ",\n", "]}\n"},
    {"pytest-benchmark", "table", 1e-6, "Name (time in us)   Min   Median   OPS (Kops/s)   Rounds\n-----\n",
     "NAME   1.0000 (1.0)   VALUE (2.31)   12.5000 (0.43)   70\n", "", "-----\n"},
    {"hyperfine", "json", 1, R"({"results": [)",
     R"({"command": "./NAME -q", "mean": 1, "times": [VALUE], "exit_codes": [0]})", ",\n", "]}\n"},
    {"hyperfine", "csv", 1, "command,mean,stddev,median,user,system,min,max\n", "NAME,1,0.1,VALUE,0.5,0,1,2\n", "", ""},
    {"hyperfine", "summary", 1e-3, "",
     "Benchmark 1: NAME\n  Time (mean ± σ):   VALUE ms ±   0.1 ms    [User: 0.5 ms, System: 0.1 ms]\n", "\n", ""},
    {"julia-json", "json", 1e-9, R"([{"Julia": "1.10", "BenchmarkTools": "1.5"}, [["BenchmarkGroup", {"data": {)",
     R"("NAME": ["Trial", {"times": [VALUE], "allocs": 1, "memory": 16}])", ",\n", "}}]]]\n"},
    {"julia-text", "btime", 1e-6, "", "NAME:  VALUE μs (2 allocations: 1.50 KiB)\n", "", ""},
    {"julia-text", "group", 1e-3, "4-element BenchmarkTools.BenchmarkGroup:\n  tags: []\n",
     "  \"NAME\" => Trial(VALUE ms)\n", "", ""},
    {"torch-compare", "table", 1e-3, "[---- mm ----]\n        |  f16\n1 threads: -------\n",
     "      NAME  |  VALUE\n", "", "\nTimes are in milliseconds (ms).\n"},
    {"llama-bench", "jsonl", 1, "",
     R"({"build_commit": "1a", "model_type": "NAME", "n_prompt": 64, "n_gen": 0, "avg_ns": 9, "avg_ts": VALUE})",
     "\n", "\n"},
    {"llama-bench", "csv", 1, "build_commit,model_type,n_prompt,n_gen,avg_ns,avg_ts\n",
     "\"1a\",\"NAME\",\"0\",\"32\",\"9\",\"VALUE\"\n", "", ""},
    {"llama-bench", "markdown", 1, "| model | ngl | test | t/s |\n| --- | --: | --: | --: |\n",
     "| NAME | 99 | tg32 | VALUE ± 0.50 |\n", "", "\nbuild: 1a (7)\n"},
    {"cutlass-csv", "csv", 1e-3,
     "Problem,Provider,OperationKind,Operation,Disposition,Status,m,n,k,Bytes,Flops,Runtime,GB/s,GFLOPs\n",
     "1,CUTLASS,gemm,NAME,passed,success,8,8,8,768,1024,VALUE,1.5,2.5\n", "", ""},
    {"catch2-xml", "xml", 1e-9, "<?xml version=\"1.0\"?>\n<Catch2TestRun name=\"t\">\n<TestCase name=\"all\">\n",
     "<BenchmarkResults name=\"NAME\">\n<mean value=\"VALUE\"/>\n</BenchmarkResults>\n", "",
     "</TestCase>\n</Catch2TestRun>\n"},
    {"go-bench", "text", 1e-9, "goos: linux\npkg: demo/sort\n", "Benchmark_NAME-8 \t 1000\t VALUE ns/op\t 8 B/op\n",
     "", "PASS\n"},
    {"gha-custom-json", "json", 1e-3, "[", R"({"name": "NAME", "unit": "ms", "value": VALUE})", ",\n", "]\n"},
    {"gha-data-js", "js", 1, R"(window.BENCHMARK_DATA = {"lastUpdate": 1, "entries": {"suite": [{"benches": [)",
     R"({"name": "NAME", "value": VALUE, "unit": "sec"})", ",\n", "]}]}}\n"},
};
// clang-format on

}  // namespace culprit::formats
