package series

// Format is a kind of log. What depends on it is in its Traits.
type Format int

// The formats.
const (
	Events Format = iota
	WandB
	MLflow
	// Embedded is a history stored inside a checkpoint.
	Embedded
	Table
	// Database is a run in a SQLite file.
	Database
	// History is a dictionary of lists.
	History
	// Results is a set of files with the scores of one epoch each.
	Results
	// Printed is what a training wrote to its console.
	Printed
	// Config holds a run's settings, and no series.
	Config
)

// Traits is what a format's files have in common.
type Traits struct {
	// Precision decides which of two logs with the same series is kept: the higher one.
	Precision int
	// Tracker says that a tracking tool made the run's folder, so that it is no checkpoint.
	Tracker bool
	// Whole says that one run holds all splits of a training, and that its path says nothing of them.
	Whole bool
	// SplitFolders says that sub-folders may hold the splits of one training, or the lines of one chart.
	SplitFolders bool
	// OneAxis says that all series of a run count the same thing on x.
	OneAxis bool
	// InCheckpoint says that each checkpoint holds a copy of the log so far.
	InCheckpoint bool
	// PlainIsTraining says that what is logged with the plain loss, and names no split, is of the training data.
	PlainIsTraining bool
	// FilePerStep says that a run's files are ordered by their steps, not by their names.
	FilePerStep bool
	// FilePerTag says that each file of a run holds one series.
	FilePerTag bool
	// ManyRuns says that one file may hold several runs.
	ManyRuns bool
}

var traits = map[Format]Traits{
	Events:   {Precision: 9, Tracker: true, SplitFolders: true},
	WandB:    {Precision: 8, Tracker: true, Whole: true},
	MLflow:   {Precision: 7, Tracker: true, Whole: true, FilePerTag: true},
	Database: {Precision: 6, Whole: true, ManyRuns: true},
	Embedded: {Precision: 5, Whole: true, OneAxis: true, InCheckpoint: true, PlainIsTraining: true},
	Table:    {Precision: 4, OneAxis: true},
	History:  {Precision: 3},
	Results:  {Precision: 2, OneAxis: true, FilePerStep: true},
	Printed:  {Precision: 1, OneAxis: true},
	Config:   {},
}

// Traits returns what the format declares.
func (f Format) Traits() Traits { return traits[f] }
