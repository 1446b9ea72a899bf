package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// NothingError says why there is nothing to rank or to hand over.
type NothingError struct{ Reason string }

func (e *NothingError) Error() string { return e.Reason }

// ErrDisconnected is returned when files are needed from a workspace that was restored without its folder.
var ErrDisconnected = errors.New("the files are not connected; choose or drop the folder again")

// ChangedError names a file that is not what it was when the ranking was made.
type ChangedError struct {
	Path string
	// Err is why it could not be read, or nil if it could but has changed.
	Err error
}

func (e *ChangedError) Error() string {
	switch {
	case e.Err == nil:
		return e.Path + " has changed since the folder was read"
	case errors.Is(e.Err, fs.ErrNotExist):
		return e.Path + " has vanished since the folder was read"
	}
	return fmt.Sprintf("%s can no longer be read (%s)", e.Path, cause(e.Err))
}

func (e *ChangedError) Unwrap() error { return e.Err }

// Explain words an error for users. That of a file system names the file and the cause, not the call that failed.
func Explain(err error) string {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return strings.Replace(err.Error(), failed.Error(), failed.Path+": "+cause(failed), 1)
	}
	return err.Error()
}

// withoutPath returns an error without the absolute path that the system puts in it.
func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

func cause(err error) string { return withoutPath(err).Error() }
