vusim_test(vusim_isa_test vusim_isa rapidcheck)
