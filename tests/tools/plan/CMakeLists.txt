vusim_test(plan_test vusim_plan)
add_dependencies(plan_test vusim)
