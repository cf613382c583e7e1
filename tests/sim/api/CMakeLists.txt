vusim_test(vusim_api_test vusim_api PkgConfig::SYSTEMC)
