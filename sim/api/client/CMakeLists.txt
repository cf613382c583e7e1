# It uses only headers of other folders, so the Python module loads none of our dependencies.
find_package(cereal REQUIRED)
find_package(Threads REQUIRED)

vusim_library(vusim_client vusim_process Threads::Threads)
target_link_libraries(vusim_client PRIVATE $<BUILD_INTERFACE:cereal::cereal>)
target_include_directories(vusim_client PUBLIC ../include)
vusim_optimise_lightly(vusim_client)
