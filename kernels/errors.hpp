#pragma once

#include "kernels.hpp"

namespace kernels {

[[noreturn]] void fail(const char* action, const char* reason);

// These throw unless the arguments make sense, in the same way for both implementations.
void validate(const Shape& shape);
void validate(const Product& product);
void validate(const Descent& descent, int length);
void validate_attention(int heads, int tokens);

}  // namespace kernels
