package sqlite

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/podium-ml/podium/series"
)

// WALSuffix ends the name of the file in which a database that is open keeps its newest rows.
const WALSuffix = "-wal"

// maxCopy bounds the copy that is made of a database which is being written.
const maxCopy = 1 << 30

// A copy into memory that is at hand takes milliseconds, so some try finds a gap between two commits.
const copyAttempts, copyPause = 60, 3 * time.Millisecond

var (
	errBusy     = errors.New("it kept changing while it was read; try again, or when the training has ended")
	errTooLarge = fmt.Errorf("it is being written and is larger than %d GiB, the limit for that; try again when the training has ended", maxCopy>>30)
)

func sectionOf(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// readSteadily reads one state of a database, without a lock: in place if nothing is written meanwhile, or else from a copy.
func readSteadily(file *io.SectionReader, files fs.FS, name string) ([]*series.Log, error) {
	if files == nil {
		return read(newView(file, sectionOf(nil)), nil, name)
	}
	if before := stateOf(files, name); before.walSize == 0 {
		logs, err := read(newView(file, sectionOf(nil)), files, name)
		if after := stateOf(files, name); after == before && after.size == file.Size() {
			return logs, err
		}
	}
	var copied replica
	for range copyAttempts {
		before := stateOf(files, name)
		if before.size+before.walSize > maxCopy {
			return nil, errTooLarge
		}
		// A browser refuses to read a file that has changed, so any failure may be due to a commit.
		if logs, err := copied.read(files, name, before); err == nil || !errors.Is(err, errBusy) && stateOf(files, name) == before {
			return logs, err
		}
		time.Sleep(copyPause)
	}
	return nil, errBusy
}

// state is what a commit changes. The database's header counts commits, unless they go to the log, whose header changes when it starts again.
type state struct {
	header, walHeader string
	size, walSize     int64
}

func stateOf(files fs.FS, name string) (s state) {
	s.header, s.size = peek(files, name, headerSize)
	s.walHeader, s.walSize = peek(files, name+WALSuffix, walHeaderSize)
	return s
}

// peek returns the head and the size of a file, or nothing if it is not there.
func peek(files fs.FS, name string, length int) (head string, size int64) {
	file, err := files.Open(name)
	if err != nil {
		return "", 0
	}
	defer file.Close() //nolint:errcheck // It was only read.
	if info, err := file.Stat(); err == nil {
		size = info.Size()
	}
	data, _ := io.ReadAll(io.LimitReader(file, int64(length)))
	return string(data), size
}

// replica is a copy of a database and its log. Its memory serves the next try.
type replica struct{ db, wal bytes.Buffer }

// read copies the log last, so that it covers any page that was moved from it into the database meanwhile.
func (s *replica) read(files fs.FS, name string, before state) ([]*series.Log, error) {
	s.wal.Reset()
	err := copyInto(&s.db, files, name, before.size)
	if err == nil && before.walSize > 0 {
		err = copyInto(&s.wal, files, name+WALSuffix, before.walSize)
	}
	switch after := stateOf(files, name); {
	case err != nil:
		return nil, err
	case after.walHeader != before.walHeader, before.walSize == 0 && after != before:
		return nil, errBusy
	}
	return read(newView(sectionOf(s.db.Bytes()), sectionOf(s.wal.Bytes())), files, name)
}

func copyInto(to *bytes.Buffer, files fs.FS, name string, size int64) error {
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	if to.Reset(); int64(to.Cap()) < size+bytes.MinRead {
		// It has room to grow a little without being moved.
		to.Grow(int(size+size/16) + bytes.MinRead)
	}
	_, err = to.ReadFrom(file)
	return errors.Join(err, file.Close())
}
