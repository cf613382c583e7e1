vusim_test(report_test vusim_report)
