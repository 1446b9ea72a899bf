package series_test

import (
	"fmt"

	"github.com/podium-ml/podium/series"
)

func ExampleSeries_Curve() {
	// The training got to step 3, and was resumed from step 1.
	log := &series.Log{}
	for _, point := range []series.Point{{Step: 1, Value: 9}, {Step: 2, Value: 8}, {Step: 3, Value: 7}, {Step: 2, Value: 5}} {
		log.Column("loss").Add(point)
	}
	loss := series.NewRun(series.Origin{Dir: "."}, series.File{Logs: []*series.Log{log}}).Find("loss")
	for point := range loss.Curve().Line().All() {
		fmt.Println(point.Step, point.Value)
	}
	// Output:
	// 1 9
	// 2 5
}
