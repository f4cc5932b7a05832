#include "lab/jit_caches.hpp"

#include <array>

#include "base/files.hpp"

namespace culprit::lab {
namespace {

namespace fs = std::filesystem;

struct JitCache {
  const char* variable;
  const char* folder;
  bool is_on_by_default = true;  // if not, setting the variable would change what is measured
};

constexpr std::array jit_caches{
    JitCache{"TRITON_CACHE_DIR", "triton"},
    JitCache{"TORCHINDUCTOR_CACHE_DIR", "inductor"},
    JitCache{"TORCH_EXTENSIONS_DIR", "torch-extensions"},
    JitCache{"PYTORCH_KERNEL_CACHE_PATH", "torch-kernels"},
    JitCache{"CUPY_CACHE_DIR", "cupy"},
    JitCache{"NUMBA_CACHE_DIR", "numba"},
    JitCache{"WARP_CACHE_PATH", "warp"},
    JitCache{"PYCUDA_CACHE_DIR", "pycuda"},
    JitCache{"TILELANG_CACHE_DIR", "tilelang"},
    JitCache{"CUTE_DSL_CACHE_DIR", "cute"},
    JitCache{"DG_JIT_CACHE_DIR", "deep-gemm"},
    JitCache{"FLASHINFER_WORKSPACE_BASE", "flashinfer"},
    JitCache{"CUDA_CACHE_PATH", "cuda"},
    JitCache{"JAX_COMPILATION_CACHE_DIR", "jax", false},
};

}  // namespace

fs::path jit_folder(const fs::path& prefix) { return prefix.parent_path() / "jit"; }

void forget_jit_caches(process::Environment& environment) {
  for (const auto& cache : jit_caches) {
    if (environment.contains(cache.variable)) environment[cache.variable].clear();
  }
}

void use_own_jit_caches(const fs::path& prefix, process::Environment& environment) {
  const auto root = jit_folder(prefix);
  // PyTorch and PyCUDA expect the folder to exist.
  const bool is_new = !fs::exists(root / jit_caches.back().folder) && fs::exists(prefix);
  for (const auto& cache : jit_caches) {
    if (is_new) make_folders(root / cache.folder);
    if (!cache.is_on_by_default && !environment.contains(cache.variable)) continue;
    if (auto& value = environment[cache.variable]; value.empty()) value = root / cache.folder;
  }
}

std::vector<std::string> shared_jit_caches(const BuildFiles& build, const process::Environment& environment) {
  std::vector<std::string> shared;
  for (const auto& cache : jit_caches) {
    const auto found = environment.find(cache.variable);
    if (found == environment.end() || !found->second.starts_with('/')) continue;
    if (!build.owns(real_path(found->second))) shared.push_back(found->first);
  }
  return shared;
}

}  // namespace culprit::lab
