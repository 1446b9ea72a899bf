package unpack

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"math"
)

const tarBlock = 512

var errSparse = errors.New("it is stored as a sparse file, which cannot be read in place; unpack the archive")

func isTar(head []byte) bool {
	const magicAt, magic = 257, "ustar"
	return len(head) == tarBlock && string(head[magicAt:magicAt+len(magic)]) == magic
}

// listPlainTar looks for the block of zeros that ends a tar, since archive/tar takes a cut between two files for the end.
func (l *lister) listPlainTar() error {
	file := io.NewSectionReader(l, 0, l.packed.Size())
	if err := l.listTar(file, nil); err != nil || len(l.Problems) > 0 {
		return err
	}
	end, _ := file.Seek(0, io.SeekCurrent) // A section always knows where it is.
	var last [tarBlock]byte
	if n, err := file.ReadAt(last[:], end-tarBlock); n < tarBlock {
		return err
	}
	if last != [tarBlock]byte{} {
		l.Problems = append(l.Problems, "it has no end mark, so it may be cut off; the files in it were kept")
	}
	return nil
}

// listGzip reads all of a .tar.gz, since it has no directory. That leaves the marks for later reading.
func (l *lister) listGzip() error {
	s := &stream{memory: &l.memory, end: l.packed.Size(), gzip: true, marks: []mark{{}}}
	f := newInflater(s, l, mark{})
	// Headers and padding take room too.
	bounded := &io.LimitedReader{R: f, N: min(l.Room, math.MaxInt64/2) + 4*tarBlock*MaxEntries}
	err := l.listTar(teller{bounded, f}, s)
	if err == nil && len(l.Problems) == 0 {
		// The checksum comes last.
		if _, err = io.Copy(io.Discard, bounded); errors.Is(err, io.ErrUnexpectedEOF) {
			err = ErrCutOff
		}
	}
	if bounded.N == 0 {
		return ErrExpansion
	}
	return err
}

// teller is a stream that can say where it is, and go nowhere else.
type teller struct {
	io.Reader
	inflater *inflater
}

func (t teller) Seek(offset int64, whence int) (int64, error) {
	if whence != io.SeekCurrent || offset < 0 {
		return 0, errors.ErrUnsupported
	}
	_, err := io.CopyN(io.Discard, t, offset)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return t.inflater.position, err
}

// listTar lists the files of a tar, which is inflated from s if that is set. Of one that is cut off, the whole files are kept.
func (l *lister) listTar(file io.ReadSeeker, s *stream) error {
	reader, last := tar.NewReader(file), ""
	for {
		header, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF) && l.entries > 0:
			return nil
		case errors.Is(err, io.ErrUnexpectedEOF) && l.entries > 0:
			delete(l.members, last)
			l.Problems = append(l.Problems, "it is cut off; the files before the last one in it were kept")
			return nil
		case err != nil && l.entries == 0:
			return fmt.Errorf("%w (%w)", ErrNotAnArchive, err)
		case err != nil:
			return fmt.Errorf("the archive is damaged: %w", err)
		}
		if err := l.count(header.Size); err != nil {
			return err
		}
		last = ""
		switch header.Typeflag {
		case tar.TypeSymlink, tar.TypeLink:
			l.link(header.Name, header.Linkname, header.Typeflag == tar.TypeSymlink)
		case tar.TypeReg, tar.TypeGNUSparse:
			m := &member{info: info{size: header.Size, modified: header.ModTime}, stream: s}
			if header.Typeflag == tar.TypeGNUSparse || header.PAXRecords["GNU.sparse.major"]+header.PAXRecords["GNU.sparse.size"] != "" {
				m.refusal = errSparse
			}
			if m.offset, err = file.Seek(0, io.SeekCurrent); err == nil {
				last, err = l.add(header.Name, m)
			}
		}
		if err != nil {
			return err
		}
	}
}
