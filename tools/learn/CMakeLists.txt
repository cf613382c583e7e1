find_package(nlohmann_json REQUIRED)
# Static where there is a choice: their file names change with each version.
find_library(VUSIM_CMARK NAMES libcmark-gfm.a cmark-gfm REQUIRED)
find_library(VUSIM_CMARK_EXTENSIONS NAMES libcmark-gfm-extensions.a cmark-gfm-extensions REQUIRED)

vusim_library(vusim_learn vusim_crosscheck vusim_explain vusim_options)
target_link_libraries(vusim_learn PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
                                          ${VUSIM_CMARK_EXTENSIONS} ${VUSIM_CMARK})

file(GLOB texts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lessons/*.md)
list(SORT texts COMPARE NATURAL)
vusim_embed(vusim_learn course_texts ${CMAKE_CURRENT_SOURCE_DIR} index.md course.css ${texts})
vusim_optimise_lightly(vusim_learn)
