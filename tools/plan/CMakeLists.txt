vusim_library(vusim_plan vusim_html)
