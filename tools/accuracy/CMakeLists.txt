find_package(Eigen3 REQUIRED NO_MODULE)

vusim_library(vusim_accuracy vusim_asm vusim_timing vusim_html vusim_profiler)
target_link_libraries(vusim_accuracy PRIVATE Eigen3::Eigen)

set(measured ${vusim_SOURCE_DIR}/programs/measured)
file(GLOB measured_files CONFIGURE_DEPENDS RELATIVE ${measured} ${measured}/*.vasm ${measured}/*.csv)
vusim_embed(vusim_accuracy measured_files ${measured} ${measured_files})
vusim_optimise_lightly(vusim_accuracy)
