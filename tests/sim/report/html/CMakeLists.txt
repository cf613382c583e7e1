find_package(nlohmann_json REQUIRED)

vusim_test(html_tests vusim_html nlohmann_json::nlohmann_json)
