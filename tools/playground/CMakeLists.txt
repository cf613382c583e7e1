# wasm/ builds what the playground runs. This target is for the linter and the check of layers.
vusim_library(vusim_playground vusim_grade vusim_html)
set_target_properties(vusim_playground PROPERTIES EXCLUDE_FROM_ALL ON)
