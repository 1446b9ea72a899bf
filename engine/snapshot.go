package engine

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/podium-ml/podium/series"
)

// A snapshot is the magic, a version byte, the header's length, the header as JSON, the points of each log's
// columns and tracks as three 8-byte numbers each, and a CRC-32 of all that. It holds no weights.
const (
	snapshotMagic   = "PODIUM"
	snapshotVersion = 3
)

// ErrDamagedSnapshot is returned for stored bytes that are not what was written.
var ErrDamagedSnapshot = errors.New("the saved workspace is damaged")

// Snapshot is a workspace's parsed contents at one moment. It can be written while the workspace is in use.
type Snapshot struct {
	header  storedWorkspace
	columns []series.Points
}

// Snapshot takes one, without copying any point.
func (w *Workspace) Snapshot() *Snapshot {
	s := &Snapshot{header: storedWorkspace{Sources: convertAll(w.sources, storeSource), LastID: w.lastID, Pattern: w.pattern}}
	for i, stored := range s.header.Sources {
		for _, f := range stored.Files {
			for _, log := range w.sources[i].files[f.Name].logs {
				s.columns = append(s.columns, convertAll(log.Columns, (*series.Column).Points)...)
				s.columns = append(s.columns, convertAll(log.Tracks, (*series.Track).Points)...)
			}
		}
	}
	return s
}

// Write streams the snapshot.
func (s *Snapshot) Write(ctx context.Context, out io.Writer) error {
	header, err := json.Marshal(s.header)
	if err != nil {
		return err
	}
	var checksum uint32
	write := func(data []byte) error {
		_, err := out.Write(data)
		checksum = crc32.Update(checksum, crc32.IEEETable, data)
		return cmp.Or(err, ctx.Err())
	}
	if err := write(append(binary.LittleEndian.AppendUint64(append([]byte(snapshotMagic), snapshotVersion), uint64(len(header))), header...)); err != nil {
		return err
	}
	chunk := make([]byte, 0, 2*chunkSize)
	for _, column := range s.columns {
		for _, block := range column.Blocks() {
			if chunk = series.AppendEncoded(chunk, block); len(chunk) < chunkSize {
				continue
			}
			if err := write(chunk); err != nil {
				return err
			}
			chunk = chunk[:0]
		}
	}
	if err := write(chunk); err != nil {
		return err
	}
	_, err = out.Write(binary.BigEndian.AppendUint32(nil, checksum))
	return err
}

// Restore reads a snapshot of any release. The workspace has no files to read until its folders are added again.
func Restore(ctx context.Context, config Config, stored *io.SectionReader) (*Workspace, error) {
	w, checksum := New(config), crc32.NewIEEE()
	job := w.NewJob("Opening the saved workspace", stored.Size())
	body := io.NewSectionReader(&watched{ctx: ctx, file: stored, job: job, end: stored.Size()}, 0, max(0, stored.Size()-crc32.Size))
	in := bufio.NewReaderSize(io.TeeReader(body, checksum), int(min(body.Size(), chunkSize)))
	header, err := readHeader(in, body.Size())
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	sources := make([]*source, len(header.Sources))
	for i := range header.Sources {
		if sources[i], err = readSource(in, &header.Sources[i]); err != nil {
			return nil, cmp.Or(ctx.Err(), ErrDamagedSnapshot)
		}
	}
	want := make([]byte, crc32.Size)
	if n, _ := stored.ReadAt(want, body.Size()); n < len(want) || !slices.Equal(want, checksum.Sum(nil)) {
		return nil, ErrDamagedSnapshot
	}
	w.lastID = header.LastID
	if err := cmp.Or(w.SetPattern(ctx, header.Pattern), w.use(ctx, sources)); err != nil {
		return nil, err
	}
	return w, nil
}

// readHeader reads all that comes before the points, of a snapshot that is size bytes long.
func readHeader(in io.Reader, size int64) (header storedWorkspace, err error) {
	prefix := make([]byte, len(snapshotMagic)+1+8)
	if _, err := io.ReadFull(in, prefix); err != nil || string(prefix[:len(snapshotMagic)]) != snapshotMagic {
		return header, ErrDamagedSnapshot
	}
	version, length := prefix[len(snapshotMagic)], binary.LittleEndian.Uint64(prefix[len(snapshotMagic)+1:])
	if version > snapshotVersion {
		return header, errors.New("the workspace was saved by a newer Podium; reload the page to get it")
	}
	text := make([]byte, min(length, uint64(size)))
	if _, err := io.ReadFull(in, text); err != nil {
		return header, ErrDamagedSnapshot
	}
	if version == 1 {
		header, err = parseFirstHeader(text)
	} else {
		err = json.Unmarshal(text, &header)
	}
	if err != nil {
		return header, ErrDamagedSnapshot
	}
	return header, nil
}

func readSource(in *bufio.Reader, stored *storedSource) (*source, error) {
	s := stored.restore()
	for _, f := range stored.Files {
		logs := s.files[f.Name].logs
		if len(logs) != len(f.Logs) {
			return nil, ErrDamagedSnapshot
		}
		for i, log := range f.Logs {
			for _, column := range log.Columns {
				if err := readPoints(in, &logs[i].Column(column.Tag).Builder, column.Points); err != nil {
					return nil, err
				}
			}
			for _, track := range log.Tracks {
				if err := readPoints(in, &logs[i].Track(track.Tag, track.Kind).Builder, track.Samples); err != nil {
					return nil, err
				}
			}
		}
	}
	return s, nil
}

func readPoints(in *bufio.Reader, into *series.Builder, count int64) error {
	const batch = 4096
	for left := count; left > 0; left -= batch {
		size := int(min(left, batch)) * series.EncodedSize
		data, err := in.Peek(size)
		if err != nil {
			return err
		}
		into.AddEncoded(data)
		_, _ = in.Discard(size) // Peek has shown that they are there.
	}
	return nil
}
