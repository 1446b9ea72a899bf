package selector_test

import (
	"fmt"

	"github.com/podium-ml/podium/selector"
	"github.com/podium-ml/podium/series"
)

func ExampleCatalog_Rank() {
	log := &series.Log{}
	for epoch, loss := range []float64{0.9, 0.3, 0.5} {
		log.Column("epoch_loss").Add(series.Point{Step: int64(epoch), Value: loss})
	}
	run := series.NewRun(series.Origin{Dir: "logs/validation"}, series.File{Logs: []*series.Log{log}})

	catalog := selector.NewCatalog("", []string{"w-01.h5", "w-02.h5", "w-03.h5"}, []*series.Run{run})
	ranking := catalog.Rank(selector.Options{Top: 1})
	fmt.Println(ranking.Entries[0].Checkpoint.Path, ranking.Entries[0].Value)
	fmt.Println(ranking.Ties[0].Sentence)
	// Output:
	// w-02.h5 0.3
	// w-02.h5 is step 1 of the log (its epoch − 1): that is how Keras names its files.
}
