package discover

import "slices"

// settingsByFolder returns the numbers that only look like counters, as the planned length in net_15ep_best.pt does:
// every file of their folder has them, and those files are called best and last, or are the best of several folds.
func settingsByFolder(checkpoints []*Checkpoint) map[string]map[string]bool {
	inFolder := map[string][]*Name{}
	for _, c := range checkpoints {
		dir := dirOf(c.Path)
		inFolder[dir] = append(inFolder[dir], &c.Name)
	}
	settings := map[string]map[string]bool{}
	for dir, names := range inFolder {
		if len(names) < 2 || slices.ContainsFunc(names, func(n *Name) bool { return nicknameOf(Words(n.Stem)) == NoNickname }) {
			continue
		}
		holders := map[string]int{}
		for _, n := range names {
			for slot := range n.Numbers {
				holders[counterText(n, slot)]++
			}
		}
		shared := map[string]bool{}
		for text, count := range holders {
			shared[text] = count >= len(names)
		}
		settings[dir] = shared
	}
	return settings
}

// counterText tells the 15 of epoch15 from that of seed15.
func counterText(n *Name, slot int) string {
	return string(rune('0'+n.Numbers[slot].Kind)) + n.Text(slot)
}

// countsBlended reports whether a lone file's number says how many checkpoints it is the mean of, as in avg_5.pt.
func countsBlended(siblings []*Checkpoint, slot int) bool {
	return len(siblings) == 1 && blendWords[siblings[0].Name.Numbers[slot].Word]
}
