package table

import (
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// role is what a column is for.
type role int

const (
	roleValue role = iota
	roleIgnored
	roleStep
	roleEpoch
	roleTime
	// roleSplit holds "train" or "val"; roleTag holds the metric's name in a table of one value a row.
	roleSplit
	roleTag
	// rolePart tells several trainings in one table apart.
	rolePart
)

// stepNames are in order of preference.
var stepNames = strings.Split("global step,trainer global step,step,steps,total timesteps,time total timesteps,"+
	"timesteps total,timesteps,timestep,total steps,num steps,iteration,iterations,iter,iters,itr,update,updates,"+
	"num updates,schritt,paso,etape,étape,步数,шаг", ",")

var otherNames = map[role][]string{
	roleEpoch: strings.Split("epoch,epochs,ep,epoch num,epoch no,epoch idx,episode,round,epoche,epoca,época,epoque,époque,эпоха,エポック,轮次,에폭", ","),
	roleTime:  {"wall time", "walltime", "timestamp"},
	roleSplit: {"phase", "split", "mode", "stage", "set", "subset"},
	roleTag:   {"tag", "metric", "key", "name", "metric name"},
	rolePart:  {"fold", "seed", "run", "run id", "run name", "trial", "model", "experiment"},
}

// column is a header cell, interpreted.
type column struct {
	name string
	role role
	// rank orders several step columns; the lowest is the axis.
	rank int
	// quality says that the name is a loss, an accuracy or the like.
	quality bool
	// numeric is set once the column has held a number, so that text in it is damage.
	numeric bool
}

func describeColumn(name string) column {
	name = strings.TrimSpace(name)
	words := metric.Words(name)
	plain := strings.Join(words, " ")
	axis := strings.TrimPrefix(strings.TrimPrefix(plain, "train "), "training ")
	if rank := slices.Index(stepNames, axis); rank >= 0 {
		return column{name: name, role: roleStep, rank: rank}
	}
	for role, names := range otherNames {
		if slices.Contains(names, plain) || role == roleEpoch && slices.Contains(names, axis) {
			return column{name: name, role: role, rank: slices.Index(names, axis)}
		}
	}
	if plain == "" || words[0] == "unnamed" {
		return column{role: roleIgnored}
	}
	meaning := metric.Describe(name)
	return column{name: name, quality: meaning.Mode != "" || meaning.Split != metric.Unstated}
}

func hasAxis(columns []column) bool {
	return slices.ContainsFunc(columns, func(c column) bool { return c.role == roleStep || c.role == roleEpoch })
}

func hasQuality(columns []column) bool {
	return slices.ContainsFunc(columns, func(c column) bool { return c.quality || c.role == roleTag })
}
