vusim_test(vusim_asm_test vusim_asm)
