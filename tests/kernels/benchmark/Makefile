# Read after workloads/Makefile.
$(OUT)/bandwidth: $(OUT)/bandwidth.o $(objects)
	$(link) $^ -o $@

$(OUT)/bandwidth.o: tests/kernels/benchmark/bandwidth.cu | $(OUT)
	$(compile) -I $(kernels) -I $(workloads) -MD -MP -MF $@.d -c $< -o $@
