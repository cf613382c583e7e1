vusim_library(vusim_explain vusim_report)

file(GLOB texts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/text text/*.txt)
vusim_embed(vusim_explain explain_texts ${CMAKE_CURRENT_SOURCE_DIR}/text ${texts})
vusim_optimise_lightly(vusim_explain)
