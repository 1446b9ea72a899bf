package bench

import (
	"fmt"
)

var serveColumns = []string{"Input", "TensorBoard lists all runs", "Ranking in Chromium", "Ratio", "CPU, a tab following", "CPU, no tab"}

// serve times both servers from their commands on. Podium has to show a page, and TensorBoard only to answer its API.
func (s Setup) serve(in input, dir, best string) error {
	tensorboard, err := s.TensorBoard()
	if err != nil {
		return err
	}
	script := func(job string) step { return s.node("e2e/measure-serve.js", job, dir, best, tensorboard) }
	m, err := s.medians(script("peer"), script("ranked"))
	if err != nil {
		return err
	}
	if err := script("idle")(m); err != nil {
		return err
	}
	percent := func(name string) string { return fmt.Sprintf("%.1f%%", 100*m[name]) }
	printRow(in.title, m["peer"], m["ranked"], fmt.Sprintf("%.1fx", m["peer"]/m["ranked"]), percent("following"), percent("idle"))
	return nil
}
