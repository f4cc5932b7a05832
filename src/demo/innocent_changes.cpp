// The everyday work on the library, among which the slowdowns hide.
#include "demo/changes.hpp"

namespace culprit::demo {
namespace {

constexpr std::string_view readme = "README.md", news = "NEWS.md", makefile = "kernels/Makefile",
                           api = "kernels/kernels.hpp", errors = "kernels/errors.cpp",
                           checks = "kernels/check.cpp", extras = "kernels/extras.hpp",
                           launch = "kernels/cuda/launch.cuh";
constexpr std::string_view cuda_attention = "kernels/cuda/attention.cu", cuda_copy = "kernels/cuda/copy.cu",
                           cuda_descent = "kernels/cuda/descent.cu", cuda_matmul = "kernels/cuda/matmul.cu",
                           cuda_memory = "kernels/cuda/memory.cu";
constexpr std::string_view host_attention = "kernels/host/attention.cpp", host_copy = "kernels/host/copy.cpp",
                           host_descent = "kernels/host/descent.cpp", host_matmul = "kernels/host/matmul.cpp",
                           host_memory = "kernels/host/memory.cpp";

constexpr std::string_view end_of_namespace = "}  // namespace kernels\n";

Edit append(std::string_view path, std::string_view text) { return {path, "", text}; }

}  // namespace

Change squashed_with_tidying(Change change) {
  const std::vector<Edit> tidying = {
      {cuda_attention, "__device__ void scale(", "// In place.\n__device__ void scale("},
      {cuda_attention, "__device__ void load_tile(",
       "// Rows past the end are zero.\n__device__ void load_tile("},
      {cuda_attention, "new_largest", "next_largest"},
      {cuda_attention, "const dim3 grid(heads,", "const dim3 blocks(heads,"},
      {cuda_attention, "<<<grid,", "<<<blocks,"},
      {cuda_copy, "threads = 256;", "threads = 256;  // In a block."},
      {cuda_copy, "pointer", "address"},
      {cuda_descent, "threads = 256;", "threads = 256;  // In a block."},
      {cuda_descent, "  float* gradient = scratch;",
       "  // The scratch array has two halves.\n  float* gradient = scratch;"},
      {cuda_matmul, "inside", "in_bounds"},
      {host_attention, "float dot(", "// Of two rows of a head.\nfloat dot("},
      {host_attention, "shrink", "rescale"},
      {host_descent, "raised", "at_least"},
      {host_matmul, "float element(", "// In either layout.\nfloat element("},
      {errors, "there are no heads", "it needs at least one head"},
      {errors, "there are no tokens", "it needs at least one token"},
      {checks, "static std::mt19937 random(1);",
       "static std::mt19937 random(1);  // The same inputs in every run."},
      append(readme, "\nAttention takes its softmax in a single pass.\n"),
      append(news, "- Attention was tuned.\n")};
  change.edits.insert(change.edits.end(), tidying.begin(), tidying.end());
  return change;
}

const std::vector<Change>& innocent_changes() {
  static const std::vector<Change> all = {
      {"Add a README", {append(readme, "# kernels\n\nA few array kernels, for CUDA and for the host.\n")}},
      {"Ignore build products", {append(".gitignore", "/build/\n/suite\n")}},
      {"Name the copy kernel's element type Vector", {{cuda_copy, "Chunk", "Vector"}}},
      {"Add a clean target", {append(makefile, "\n.PHONY: clean\nclean:\n\trm -rf $(OUT)\n")}},
      {"Explain the shrink factor", {{host_attention, "peak - score);", "peak - score);  // Below one."}}},
      {"Check a copy of a scalar",
       {{checks, "check_descent(),", "check_copy(\"copy scalar\", {}, 1, 0),\n      check_descent(),"}}},
      {"Say which way the rank is wrong", {{errors, "is out of range", "must be from 0 to 32"}}},
      {"Say how to build", {append(readme, "\n    make -f kernels/Makefile check\n")}},
      {"Rename the product's tiles",
       {{cuda_matmul, "a_tile", "left_tile"}, {cuda_matmul, "b_tile", "right_tile"}}},
      {"Start a header of conveniences",
       {append(extras, "#pragma once\n\n#include \"kernels.hpp\"\n\nnamespace kernels {\n\n"),
        append(extras, end_of_namespace)}},
      {"Reject a negative learning rate",
       {{errors, "steps is negative\");\n",
         "steps is negative\");\n  if (descent.rate < 0) fail(\"descend\", \"the rate is negative\");\n"}}},
      {"Name the host product's routines by their method",
       {{host_matmul, "multiply_by_rows", "multiply_by_row_sums"}}},
      {"Document blocks_for", {{launch, "inline unsigned", "// Rounds up.\ninline unsigned"}}},
      {"Start a list of changes", {append(news, "# News\n\n## 1.1\n\n- A negative rate is an error.\n")}},
      {"Call the attention kernel attend_rows", {{cuda_attention, "attend", "attend_rows"}}},
      {"Add a shape for vectors",
       {{extras, end_of_namespace,
         "inline Shape vector_shape(std::size_t length) { return {1, {length}}; }\n\n}  // namespace "
         "kernels\n"}}},
      {"Check attention at a whole number of tiles",
       {{checks, "check_descent(),", "check_descent(),\n      check_attention(\"attention tiled\", 128),"}}},
      {"Name the page size in bytes",
       {{host_memory, "page =", "page_bytes ="},
        {host_memory, "(page,", "(page_bytes,"},
        {host_memory, "(page /", "(page_bytes /"},
        {host_memory, "* page)", "* page_bytes)"}}},
      {"Mark accessors nodiscard", {{api, "  float* data()", "  [[nodiscard]] float* data()"}}},
      {"Describe the host backend", {append(readme, "\nWithout a GPU, add `BACKEND=host`.\n")}},
      {"Rename element to global_index", {{cuda_descent, "element()", "global_index()"}}},
      {"Leave room for longer messages", {{errors, "message[256]", "message[512]"}}},
      {"Add an editor configuration", {append(".editorconfig", "root = true\n\n[*]\nindent_size = 2\n")}},
      {"Say why a chunk is 64 floats", {{host_copy, "chunk = 64;", "chunk = 64;  // Four cache lines."}}},
      {"Assert that a head is whole quads",
       {{cuda_attention, "head_width / 4;\n", "head_width / 4;\nstatic_assert(head_width % 4 == 0);\n"}}},
      {"Build a static library on request",
       {append(makefile, "\n$(OUT)/libkernels.a: $(objects)\n\t$(AR) rcs $@ $^\n")}},
      {"Widen the checks' margin", {{checks, "margin = 64", "margin = 256"}}},
      {"Call the host's clip clamp", {{host_descent, "clip(", "clamp("}}},
      {"Note the static library", {append(news, "- `libkernels.a` can be built.\n")}},
      {"Count a product's operations",
       {{extras, end_of_namespace,
         "inline double operations(const Product& product) {\n"
         "  return 2.0 * product.batch * product.rows * product.columns * product.depth;\n"
         "}\n\n}  // namespace kernels\n"}}},
      {"Name the direction in transfer errors", {{cuda_memory, "\"upload\"", "\"upload to the device\""}}},
      {"Release 1.1",
       {{api, "namespace kernels {\n", "namespace kernels {\n\nconstexpr char version[] = \"1.1\";\n"}}},
      {"Open the news for 1.2", {append(news, "\n## 1.2\n\n")}},
      {"Assert that warps share a tile evenly",
       {{cuda_matmul, "tile / warps;\n", "tile / warps;\nstatic_assert(tile % warps == 0);\n"}}},
      {"Rename peak to largest on the host", {{host_attention, "peak", "largest"}}},
      {"Reject momentum of one or more",
       {{errors, "rate is negative\");\n",
         "rate is negative\");\n  if (descent.momentum >= 1) fail(\"descend\", \"the momentum never "
         "fades\");\n"}}},
      {"Check a longer descent", {{checks, "descent{25}", "descent{30}"}}},
      {"Say what is_aligned tests", {{cuda_copy, "is_aligned(", "fits_float4("}}},
      {"List the kernels",
       {append(readme, "\nIt has a copy, a batched product, a descent and attention.\n")}},
      {"Rename peak to largest on the device too", {{cuda_attention, "peak", "largest"}}},
      {"Assert that groups share a tile evenly",
       {{cuda_attention, "\nusing Row", "static_assert(tile % group == 0);\n\nusing Row"}}},
      {"Explain the host's attention scale",
       {{host_attention, "    const float score", "    // Scaled to unit variance.\n    const float score"}}},
      {"Add an install target",
       {append(makefile,
               "\nPREFIX = /usr/local\n.PHONY: install\ninstall: $(OUT)/libkernels.a\n"
               "\tinstall -D -t $(PREFIX)/lib $<\n")}},
      {"Call the head's length its stride", {{host_attention, "head_length", "head_stride"}}},
      {"Rename accelerate to add_momentum", {{cuda_descent, "accelerate", "add_momentum"}}},
      {"Note the check of the momentum", {append(news, "- A momentum of one or more is an error.\n")}},
      {"Clone an array in one call",
       {{extras, end_of_namespace,
         "inline void clone(Array& to, const Array& from) {\n"
         "  copy(to.data(), from.data(), vector_shape(from.length()));\n"
         "}\n\n}  // namespace kernels\n"}}},
      {"Print errors with one more digit", {{checks, "%.1e", "%.2e"}}},
      {"Say that Array cannot move",
       {{api, "no defined value.\n", "no defined value.\n// It cannot move.\n"}}},
      {"Rename the host product's factor", {{host_matmul, "factor", "weight"}}},
      {"Add notes for contributors", {append("CONTRIBUTING.md", "Run the checks on both backends.\n")}},
      {"Reject a clipping limit of zero",
       {{errors, "never fades\");\n",
         "never fades\");\n  if (descent.limit <= 0) fail(\"descend\", \"the limit must be positive\");\n"}}},
      {"Name the product's launcher", {{cuda_matmul, " launch(", " launch_tiles("}}},
      {"Check a copy of many dimensions",
       {{checks, "check_descent(),",
         "check_copy(\"copy rank 6\", {6, {2, 3, 1, 2, 3, 5}}, 180, 0),\n      check_descent(),"}}},
      {"Count copied floats as such", {{host_copy, "done", "copied"}}},
      {"Make the checks warn", {append(makefile, "\n$(OUT)/check.o: CXXFLAGS += -Wall\n")}},
      {"Document check_launch",
       {{launch, "inline void check_launch",
         "// Finds a bad grid, but no fault.\ninline void check_launch"}}},
      {"Install the header too",
       {{makefile, "/lib $<\n",
         "/lib $<\n\tinstall -D -m 644 -t $(PREFIX)/include $(kernels)kernels.hpp\n"}}},
      {"Call a pass's formula its rule", {{host_descent, "Formula", "Rule"}}},
      {"Mention installing", {append(readme, "\n`make install` takes a `PREFIX`.\n")}},
      {"Name rows_of for what it does", {{cuda_attention, "rows_of", "as_rows"}}},
      {"Say how many weights are needed", {{errors, "there are no weights", "it needs at least one weight"}}},
      {"Note the install target", {append(news, "- There is an `install` target.\n")}},
      {"Release 1.2", {{api, "\"1.1\"", "\"1.2\""}}},
  };
  return all;
}

}  // namespace culprit::demo
