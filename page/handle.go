package page

import (
	"io/fs"
)

// Handle lets the browser open a folder again, in a later visit too.
type Handle interface {
	Name() string
	// Same reports whether both lead to one folder on disk.
	Same(other Handle) bool
}

// Handled is a folder that may have a Handle.
type Handled interface {
	fs.FS
	// Handle is nil where the browser gives none.
	Handle() Handle
}

func handleOf(folder fs.FS) Handle {
	if handled, ok := folder.(Handled); ok {
		return handled.Handle()
	}
	return nil
}

// Reconnectable returns the handles of the sources that are not connected.
func (s *Session) Reconnectable() []Handle {
	var handles []Handle
	for _, source := range s.sources {
		if handle := s.handles[source.ID]; handle != nil && !source.Connected {
			handles = append(handles, handle)
		}
	}
	return handles
}

// sourceAt returns the ID of the source that a handle leads to, or 0.
func (s *Session) sourceAt(handle Handle) int {
	for id, known := range s.handles {
		if handle != nil && known.Same(handle) {
			return id
		}
	}
	return 0
}
