package engine

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"io"
	"maps"
	"math"
	"path"
	"slices"
	"time"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/series"
)

// A snapshot is the magic, a version byte, the header's length, the header as JSON, every column's
// points as three 8-byte numbers each, and a CRC-32 of all that. It holds no weights.
// The stored types are apart from the working ones, so that changing those cannot change the format.
const (
	snapshotMagic   = "PODIUM"
	snapshotVersion = 1
	pointSize       = 24
)

// ErrDamagedSnapshot is returned for stored bytes that are not what was written.
var ErrDamagedSnapshot = errors.New("the saved workspace is damaged")

type storedRoot struct {
	Name     string       `json:"name"`
	Problems []string     `json:"problems,omitempty"`
	Files    []storedFile `json:"files"`
}

type storedFile struct {
	Name string `json:"name"`
	// Size is absent for a file that was never looked at. Modified is in milliseconds.
	Size     *int64             `json:"size,omitempty"`
	Modified int64              `json:"modified,omitempty"`
	Pointer  bool               `json:"pointer,omitempty"`
	Failure  string             `json:"failure,omitempty"`
	Manifest *manifest.Manifest `json:"manifest,omitempty"`
	Logs     []storedLog        `json:"logs,omitempty"`
}

type storedLog struct {
	Part            string                 `json:"part,omitempty"`
	Columns         []storedColumn         `json:"columns"`
	Starts          []storedStart          `json:"starts,omitempty"`
	Samples         []storedSample         `json:"samples,omitempty"`
	Hyperparameters map[string]string      `json:"hyperparameters,omitempty"`
	Goals           map[string]metric.Mode `json:"goals,omitempty"`
	StepsAreEpochs  bool                   `json:"stepsAreEpochs,omitempty"`
	State           *storedState           `json:"state,omitempty"`
	Damage          []string               `json:"damage,omitempty"`
	Unfinished      string                 `json:"unfinished,omitempty"`
	Resume          int64                  `json:"resume"`
}

type storedColumn struct {
	Tag    string `json:"tag"`
	Other  bool   `json:"other,omitempty"`
	Points int64  `json:"points"`
}

type storedStart struct {
	Step   int64 `json:"step"`
	Before []int `json:"before"`
}

type storedSample struct {
	Tag    string `json:"tag"`
	Kind   string `json:"kind"`
	Step   int64  `json:"step"`
	Offset int64  `json:"offset"`
}

type storedState struct {
	Step int64    `json:"step"`
	Best *float64 `json:"best,omitempty"`
}

// Snapshot is a workspace's parsed contents at one moment. It can be written while the workspace is in use.
type Snapshot struct {
	roots   []storedRoot
	columns []series.Points
}

// Snapshot takes one, without copying any point.
func (w *Workspace) Snapshot() *Snapshot {
	s := &Snapshot{}
	for _, r := range w.roots {
		root := storedRoot{Name: r.name, Problems: r.problems}
		for _, name := range slices.Sorted(maps.Keys(r.files)) {
			f := r.files[name]
			stored := storedFile{Name: name, Pointer: f.pointer, Failure: f.failure, Manifest: f.manifest}
			if f.stamp != nil {
				stored.Size, stored.Modified = new(f.stamp.size), f.stamp.modified.UnixMilli()
			}
			for _, log := range f.logs {
				stored.Logs = append(stored.Logs, s.store(log))
			}
			root.Files = append(root.Files, stored)
		}
		s.roots = append(s.roots, root)
	}
	return s
}

// ID names the workspace by how its logs begin, so that it stays the same as they grow.
func (w *Workspace) ID() string {
	id := fmt.Append(nil, w.Name())
	for _, run := range w.runs {
		if len(run.Series) > 0 {
			id = fmt.Append(id, run.Name(), run.Series[0].Raw.First())
		}
	}
	if len(w.runs) == 0 {
		id = fmt.Append(id, slices.Sorted(maps.Keys(w.files)))
	}
	hash := fnv.New64a()
	_, _ = hash.Write(id) // A hash takes any write.
	return fmt.Sprintf("%016x", hash.Sum64())
}

func (s *Snapshot) store(log *series.Log) storedLog {
	stored := storedLog{
		Part: log.Part, Hyperparameters: log.Hyperparameters, Goals: log.Goals, StepsAreEpochs: log.StepsAreEpochs,
		Damage: log.Damage, Unfinished: log.Unfinished, Resume: log.Resume,
	}
	if log.State != nil {
		if stored.State = new(storedState(*log.State)); stored.State.Best != nil && !series.Finite(*stored.State.Best) {
			stored.State.Best = nil
		}
	}
	for _, column := range log.Columns {
		stored.Columns = append(stored.Columns, storedColumn{column.Tag, column.Kind == series.Other, int64(column.Len())})
		s.columns = append(s.columns, column.Points())
	}
	for _, start := range log.Starts {
		stored.Starts = append(stored.Starts, storedStart(start))
	}
	for _, sample := range log.Samples {
		stored.Samples = append(stored.Samples, storedSample(sample))
	}
	return stored
}

// Write streams the snapshot.
func (s *Snapshot) Write(ctx context.Context, out io.Writer) error {
	header, err := json.Marshal(s.roots)
	if err != nil {
		return err
	}
	le, checksum := binary.LittleEndian, crc32.NewIEEE()
	summed := io.MultiWriter(out, checksum)
	if _, err := summed.Write(append(le.AppendUint64(append([]byte(snapshotMagic), snapshotVersion), uint64(len(header))), header...)); err != nil {
		return err
	}
	chunk := make([]byte, 0, 2*chunkSize)
	for _, column := range s.columns {
		for _, block := range column.Blocks() {
			for i := range block {
				chunk = le.AppendUint64(le.AppendUint64(le.AppendUint64(chunk, uint64(block[i].Step)), math.Float64bits(block[i].Time)), math.Float64bits(block[i].Value))
			}
			if len(chunk) < chunkSize {
				continue
			}
			if _, err := summed.Write(chunk); err != nil || ctx.Err() != nil {
				return errors.Join(err, ctx.Err())
			}
			chunk = chunk[:0]
		}
	}
	if _, err := summed.Write(chunk); err != nil {
		return err
	}
	_, err = out.Write(checksum.Sum(nil))
	return err
}

// Restore reads a snapshot of any release. The workspace has no files to read until its folders are added again.
func Restore(ctx context.Context, config Config, stored *io.SectionReader) (*Workspace, error) {
	const prefixSize = len(snapshotMagic) + 1 + 8
	w, checksum := New(config), crc32.NewIEEE()
	j := &job{w: w, name: "Opening the saved workspace"}
	j.total.Store(stored.Size())
	body := io.NewSectionReader(&watched{ctx: ctx, file: stored, job: j, end: stored.Size()}, 0, max(0, stored.Size()-crc32.Size))
	in := bufio.NewReaderSize(io.TeeReader(body, checksum), chunkSize)
	prefix := make([]byte, prefixSize)
	if _, err := io.ReadFull(in, prefix); err != nil || string(prefix[:len(snapshotMagic)]) != snapshotMagic {
		return nil, errors.Join(ErrDamagedSnapshot, ctx.Err())
	}
	if prefix[len(snapshotMagic)] > snapshotVersion {
		return nil, errors.New("the workspace was saved by a newer Podium; reload the page to get it")
	}
	length := binary.LittleEndian.Uint64(prefix[prefixSize-8:])
	header := make([]byte, min(length, uint64(body.Size())))
	var roots []storedRoot
	if _, err := io.ReadFull(in, header); err != nil || json.Unmarshal(header, &roots) != nil {
		return nil, errors.Join(ErrDamagedSnapshot, ctx.Err())
	}
	for _, stored := range roots {
		r, err := stored.restore(in)
		if err != nil {
			return nil, errors.Join(ErrDamagedSnapshot, ctx.Err())
		}
		w.roots = append(w.roots, r)
	}
	want := make([]byte, crc32.Size)
	if n, _ := stored.ReadAt(want, body.Size()); n < len(want) || !slices.Equal(want, checksum.Sum(nil)) {
		return nil, ErrDamagedSnapshot
	}
	w.index()
	return w, nil
}

func (s *storedRoot) restore(in *bufio.Reader) (*root, error) {
	r := &root{name: s.Name, problems: s.Problems, files: map[string]*file{}}
	for _, stored := range s.Files {
		f := &file{name: stored.Name, pointer: stored.Pointer, failure: stored.Failure, manifest: stored.Manifest}
		if stored.Size != nil {
			f.stamp = &stamp{*stored.Size, time.UnixMilli(stored.Modified)}
		}
		for _, log := range stored.Logs {
			restored, err := log.restore(in)
			if err != nil {
				return nil, err
			}
			f.logs = append(f.logs, restored)
		}
		f.recognise(path.Join(s.Name, stored.Name))
		r.files[stored.Name] = f
	}
	return r, nil
}

func (s *storedLog) restore(in *bufio.Reader) (*series.Log, error) {
	log := &series.Log{
		Part: s.Part, Hyperparameters: s.Hyperparameters, Goals: s.Goals, StepsAreEpochs: s.StepsAreEpochs,
		State: (*series.State)(s.State), Damage: s.Damage, Unfinished: s.Unfinished, Resume: s.Resume,
	}
	le := binary.LittleEndian
	for _, stored := range s.Columns {
		column := log.Column(stored.Tag)
		if stored.Other {
			column.Kind = series.Other
		}
		for left := stored.Points; left > 0; {
			count := int(min(left, 4096))
			data, err := in.Peek(count * pointSize)
			if err != nil {
				return nil, err
			}
			for ; len(data) >= pointSize; data = data[pointSize:] {
				column.Add(series.Point{Step: int64(le.Uint64(data)), Time: math.Float64frombits(le.Uint64(data[8:])), Value: math.Float64frombits(le.Uint64(data[16:]))})
			}
			_, _ = in.Discard(count * pointSize) // Peek has shown that they are there.
			left -= int64(count)
		}
	}
	for _, start := range s.Starts {
		log.Starts = append(log.Starts, series.Start(start))
	}
	for _, sample := range s.Samples {
		log.Samples = append(log.Samples, series.Sample(sample))
	}
	return log, nil
}

// Connected reports whether every folder can be read, which a restored one cannot.
func (w *Workspace) Connected() bool {
	return !slices.ContainsFunc(w.roots, func(r *root) bool { return len(r.sources) == 0 })
}
