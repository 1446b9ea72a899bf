package docs

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/testkit"
	"github.com/podium-ml/podium/selector"
)

var update = flag.Bool("update", false, "rewrite the table of trainers")

func trainerTable() string {
	table := "| Trainer | Checkpoint name: the logged step is | Default metric | Packed with it |\n|---|---|---|---|\n"
	for _, trainer := range selector.Trainers() {
		title, metric, companions := trainer.Name, "", ""
		if trainer.Also != "" {
			title += " (" + trainer.Also + ")"
		}
		var names []string
		for _, name := range trainer.Names {
			rule := "found from the evidence"
			switch {
			case name.State:
				rule = "none, it is resume state"
			case len(name.Ties) > 0:
				rule = name.Ties[0].String()
			}
			names = append(names, "`"+name.Template+"`: "+rule)
		}
		if len(trainer.Metrics) > 0 {
			metric = fmt.Sprintf("`%s`, %s", trainer.Metrics[0].Tag, trainer.Metrics[0].Mode)
		}
		if len(trainer.Companions) > 0 {
			companions = "`" + strings.Join(trainer.Companions, "`, `") + "`"
		}
		table += fmt.Sprintf("| %s | %s | %s | %s |\n", title, strings.Join(names, "<br>"), metric, companions)
	}
	return table
}

func TestTheTableOfTrainersIsCurrent(t *testing.T) {
	page := read(t, "trainers.md")
	parts := regexp.MustCompile(`(?s)^(.*<!-- Generated[^\n]*\n).*(<!-- End -->.*)$`).FindStringSubmatch(page)
	want := parts[1] + "\n" + trainerTable() + "\n" + parts[2]
	if *update {
		testkit.Must(t, os.WriteFile("trainers.md", []byte(want), 0o600))
	} else if page != want {
		t.Error("trainers.md is out of date: run go test ./docs -update")
	}
}
