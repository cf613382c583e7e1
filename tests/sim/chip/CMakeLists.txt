vusim_test(chip_test vusim_chip vusim_asm)
