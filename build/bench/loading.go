package bench

var loadingColumns = []string{"Work", "Peer", "Peer, keeping all", "Page", "Ratio", "Bare read", "Bytes a point", "CLI", "Ratio"}

func (s Setup) loading(in input, dir, best string) error {
	m, err := s.medians(s.peer("peer", dir), s.page("load", dir, best), s.rank(dir, best))
	if err == nil {
		err = s.peer("all", dir, "--samples-per-plugin", "scalars=all")(m)
	}
	if err == nil {
		printRow(in.title, m["peer"], m["all"], m["page"], ratio(m["peer"], m["page"]), m["read"], bytesPerPoint(in, m), m["cli"], ratio(m["peer"], m["cli"]))
	}
	return err
}

var coldStartColumns = []string{"Input", "Takes a drop", "Ranked"}

func (s Setup) coldStart(in input, dir, best string) error {
	m, err := s.medians(s.page("coldStart", dir, best))
	if err == nil {
		printRow(in.title, m["ready"], m["page"])
	}
	return err
}

var formatColumns = []string{"Log", "Page", "CLI"}

func (s Setup) format(in input, dir, best string) error {
	m, err := s.medians(s.page("load", dir, best), s.rank(dir, best))
	if err == nil {
		printRow(in.title, m["page"], m["cli"])
	}
	return err
}

var scaleColumns = []string{"Input", "Page", "Bytes a point", "Longest task", "CLI"}

func (s Setup) scale(in input, dir, best string) error {
	steps := []step{s.page("load", dir, best), s.rank(dir, best)}
	if in.points == 0 {
		steps = []step{s.page("zipOnly", dir, best), process("cli", best, dir+".out", s.CLI, "zip", dir, "-o", dir+".out")}
	}
	m, err := s.medians(steps...)
	if err == nil {
		printRow(in.title, m["page"], bytesPerPoint(in, m), longestTask(m), m["cli"])
	}
	return err
}
