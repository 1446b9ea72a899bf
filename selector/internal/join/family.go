package join

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/discover"
	"github.com/podium-ml/podium/selector/internal/inside"
	"github.com/podium-ml/podium/selector/internal/pair"
	"github.com/podium-ml/podium/selector/internal/tie"
	"github.com/podium-ml/podium/selector/internal/trainer"
	"github.com/podium-ml/podium/selector/internal/training"
)

// Family is a family of checkpoints with all that was made of it. The join hands out new ones and changes none.
type Family struct {
	inside.Kin
	// Role is the names' role, unless the contents or the log's trainer overrule it.
	Role discover.Role
	// Trainer wrote it, or is nil.
	Trainer *trainer.Trainer
	// Decisions place it on each log that stands, the likeliest first. With none, Lack says why.
	Decisions []*tie.Decision
	Lack      Lack
	// Log is the one that the lack is about, or nil.
	Log *training.Training
	// Lineage is made of the scores that it holds and no log has. It may be nil.
	Lineage *inside.Lineage
	// Claims hint at what the run monitored.
	Claims []training.Claim
	// Group is the model that it competes as. Escorted says that numbered files of its training are there too.
	Group    string
	Escorted bool
	// Stray says that it is a lone file of another model than the one that its training saved.
	Stray  bool
	Offers pair.Offers

	// owner is the training whose history its members hold, or nil.
	owner *training.Training
}

// Lack is why a family has no log.
type Lack int

// The lacks.
const (
	NoLack Lack = iota
	NoLogs
	// NoneNear says that the logs belong to other runs.
	NoneNear
	// NoClue says that several logs and several families fit each other equally.
	NoClue
	// NoFit says that no hypothesis puts its files on the log.
	NoFit
	// Contradicted says that what it says of itself is not in the log.
	Contradicted
	// Taken says that other files are the log's.
	Taken
)

func (f *Family) on(t *training.Training) *tie.Decision {
	return f.Decisions[slices.IndexFunc(f.Decisions, func(d *tie.Decision) bool { return d.Training == t })]
}
