vusim_test(timing_test vusim_timing vusim_asm)
