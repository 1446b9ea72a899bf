package bench

var commandColumns = []string{"Input", "rank", "best", "runs", "tags", "Two metrics", "--where", "prune"}

func (s Setup) commands(in input, dir, best string) error {
	m, err := s.medians(s.rank(dir, best),
		process("best", best, "", s.CLI, "best", dir),
		process("runs", "", "", s.CLI, "runs", dir),
		process("tags", "val/loss", "", s.CLI, "tags", dir),
		process("metrics", best, "", s.CLI, "rank", dir, "--top", "1", "--metric", "val/loss", "--metric", "train/accuracy_1"),
		process("where", best, "", s.CLI, "rank", dir, "--top", "1", "--where", "step>=100"),
		process("prune", "", "", s.CLI, "prune", dir))
	if err == nil {
		printRow(in.title, m["cli"], m["best"], m["runs"], m["tags"], m["metrics"], m["where"], m["prune"])
	}
	return err
}
