package bench

var featuresColumns = []string{"Input", "Zoom", "Smoothing", "Other metric", "Curves tab", "Longest task", "Save", "Reopen", "Live update", "Export, page", "Export, CLI", "Check, page", "Check, CLI"}

// features records a golden file first, for both to check.
func (s Setup) features(in input, dir, best string) error {
	golden := dir + ".golden.json"
	if err := process("", "", "", s.CLI, "check", dir, "--golden", golden, "--update")(figures{}); err != nil {
		return err
	}
	m, err := s.medians(s.page("features", dir, best),
		process("exportCLI", "", "", s.CLI, "scalars", dir, "--raw"),
		process("checkCLI", "PASS", "", s.CLI, "check", dir, "--golden", golden))
	if err == nil {
		printRow(in.title, m["zoom"], m["smoothing"], m["metric"], m["curves"], longestTask(m), m["save"], m["reopen"], m["live"], m["export"], m["exportCLI"], m["check"], m["checkCLI"])
	}
	return err
}

var handOverColumns = []string{"Weights", "client-zip", "Zip, page", "Ratio", "With CRCs known", "cp", "Zip, CLI", "Of cp", "Copy, page", "Copy, CLI", "Average, page", "Average, CLI"}

func (s Setup) handOver(in input, dir, best string) error {
	out, mean := dir+".out", dir+".out.safetensors"
	m, err := s.medians(s.page("handOver", dir, best),
		process("cp", "", out, "cp", "-r", dir, out),
		process("zipCLI", best, out, s.CLI, "zip", dir, "-o", out),
		process("copyCLI", best, out, s.CLI, "copy", dir, "-o", out),
		process("averageCLI", best, mean, s.CLI, "average", dir, "-o", mean))
	if err == nil {
		printRow(in.title, m["clientZip"], m["zip"], ratio(m["clientZip"], m["zip"]), m["zipAgain"], m["cp"], m["zipCLI"], ratio(m["zipCLI"], m["cp"]),
			m["copy"], m["copyCLI"], m["average"], m["averageCLI"])
	}
	return err
}
