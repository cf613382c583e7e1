vusim_test(io_test vusim_io)
