package engine

import (
	"github.com/podium-ml/podium/internal/unpack"
)

// opener replaces the archives that hold a run by their members.
type opener struct {
	*lister
	// earlier are the surveys of the last listing.
	earlier map[string]*survey
	depth   int
	// room is what the archives inside an archive may still expand to. It is nil at the top, where each has its own.
	room *int64
	// beside counts the files that lie beside the archives.
	beside tally
	// alone says that there is only one archive.
	alone bool
}

// isSole reports whether the one archive is all that could hold a run.
func (o opener) isSole() bool { return o.alone && o.beside.isEmpty() }

func (o opener) roomFor(size int64) *int64 {
	if o.room != nil {
		return o.room
	}
	return new(unpack.Room(size))
}

func (o opener) note(name string, kind troubleKind, cause string) {
	o.source.notes = append(o.source.notes, Note{name, trouble{kind, cause}})
}
