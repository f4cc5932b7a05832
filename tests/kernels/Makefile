# The CUDA programs that test the library and the timing header. Run make in the project's root.
include workloads/Makefile

$(OUT)/bandwidth: tests/kernels/benchmark/bandwidth.cu $(objects) $(workloads)culprit_timing.hpp
	$(nvcc) -I $(kernels) -I $(workloads) $< $(objects) -o $@

$(OUT)/gate_test: tests/workloads/gate_test.cu $(workloads)culprit_timing.hpp | $(OUT)
	$(nvcc) -I $(workloads) $< -o $@
