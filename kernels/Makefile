# make -f kernels/Makefile [BACKEND=cuda|host] [check]
kernels := $(dir $(lastword $(MAKEFILE_LIST)))

BACKEND = cuda
OUT = build/$(BACKEND)
CUDACXX ?= nvcc
CUDAARCH ?= native

# Fixed alignment keeps an edit to one function from moving the timings of the next.
cxx = $(CXX) -std=c++17 -O2 -ftree-vectorize -falign-functions=64 -falign-loops=64 -pthread $(CXXFLAGS)
nvcc = $(CUDACXX) -std=c++17 -O2 -lineinfo -arch=$(CUDAARCH) $(CUDAFLAGS)

ifeq ($(BACKEND),cuda)
  compile = $(nvcc) -x cu
  link = $(CUDACXX) --no-device-link
else ifeq ($(BACKEND),host)
  compile = $(cxx)
  link = $(cxx)
else
  $(error BACKEND is "$(BACKEND)", but must be cuda or host)
endif

sources := $(sort $(wildcard $(kernels)$(BACKEND)/*.cu $(kernels)$(BACKEND)/*.cpp))
objects := $(patsubst %,$(OUT)/%.o,$(notdir $(sources))) $(OUT)/errors.o

.PHONY: library check
library: $(objects)

check: $(OUT)/check
	$(OUT)/check

$(OUT)/check: $(OUT)/check.o $(objects)
	$(link) $^ -o $@

$(OUT)/%.o: $(kernels)%.cpp $(kernels)Makefile | $(OUT)
	$(cxx) -MD -MP -MF $@.d -c $< -o $@

$(OUT)/%.o: $(kernels)$(BACKEND)/% $(kernels)Makefile | $(OUT)
	$(compile) -MD -MP -MF $@.d -c $< -o $@

$(OUT):
	mkdir -p $@

-include $(wildcard $(OUT)/*.d)
