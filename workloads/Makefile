# Builds the suite against the kernels/ of the current folder:
# make -f workloads/Makefile [BACKEND=cuda|host]
workloads := $(dir $(lastword $(MAKEFILE_LIST)))

.PHONY: suite
suite:

include kernels/Makefile

suite: $(OUT)/suite

# The suite's object comes first: it takes longest to compile, and no edit to the library moves its code.
$(OUT)/suite: $(OUT)/suite.o $(objects)
	$(link) $^ -o $@

$(OUT)/suite.o: $(workloads)suite.cpp $(kernels)Makefile | $(OUT)
	$(compile) -I $(kernels) -MD -MP -MF $@.d -c $< -o $@
