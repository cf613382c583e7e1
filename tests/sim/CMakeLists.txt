vusim_test(vusim_sim_test vusim_sim)
