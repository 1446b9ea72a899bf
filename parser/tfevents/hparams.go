package tfevents

import (
	"math"
	"strconv"

	"github.com/podium-ml/podium/parser/wire"
	"github.com/podium-ml/podium/series"
)

// Field numbers, from the hparams plugin's plugin_data.proto and from google.protobuf.Value.
const (
	hparamsSessionStart = 3
	sessionHparams      = 1
	entryKey            = 1
	entryValue          = 2
	anyNumber           = 2
	anyString           = 3
	anyBool             = 4
)

func readHyperparameters(metadata []byte, log *series.Log) {
	session := wire.Find(metadata, metadataPlugin, pluginContent, hparamsSessionStart)
	for entries := wire.Read(session); entries.Next(); {
		if !entries.Is(sessionHparams) {
			continue
		}
		name := string(wire.Find(entries.Bytes, entryKey))
		for r := wire.Read(wire.Find(entries.Bytes, entryValue)); r.Next(); {
			switch r.Number {
			case anyNumber:
				log.SetHyperparameter(name, strconv.FormatFloat(math.Float64frombits(r.Uint), 'g', 12, 64))
			case anyString:
				log.SetHyperparameter(name, string(r.Bytes))
			case anyBool:
				log.SetHyperparameter(name, strconv.FormatBool(r.Uint != 0))
			}
		}
	}
}
