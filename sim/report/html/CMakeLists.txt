vusim_library(vusim_html vusim_report)

file(GLOB assets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} script/*.js style/*.css)
vusim_embed(vusim_html page_assets ${CMAKE_CURRENT_SOURCE_DIR} ${assets})
vusim_optimise_lightly(vusim_html)
