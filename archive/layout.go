package archive

import (
	"archive/zip"
	"encoding/binary"
	"math"
	"time"
	"unicode/utf8"
)

// Member is one file in a zip.
type Member struct {
	Name     string
	Size     int64
	Modified time.Time
	CRC32    uint32
}

// Layout is a stored zip without its members' bytes: Headers[i] goes before member i, and Directory after the last.
// A header's length does not depend on the checksum, so members can be put in place before theirs are known.
type Layout struct {
	Headers   [][]byte
	Directory []byte
}

// Offsets returns where each member's bytes start.
func (l Layout) Offsets(members []Member) []int64 {
	offsets := make([]int64, len(members))
	var at int64
	for i, member := range members {
		offsets[i] = at + int64(len(l.Headers[i]))
		at = offsets[i] + member.Size
	}
	return offsets
}

// recorder keeps what the zip writer writes, except while it is told to look away.
type recorder struct {
	kept     []byte
	ignoring bool
}

func (r *recorder) Write(p []byte) (int, error) {
	if !r.ignoring {
		r.kept = append(r.kept, p...)
	}
	return len(p), nil
}

// filler stands in for members' bytes, which the zip writer only counts.
var filler [1 << 20]byte

const zip64Version = 45

// Lay lays out a zip, with Zip64 where it is needed.
func Lay(members []Member) (Layout, error) {
	var layout Layout
	out := &recorder{}
	writer := zip.NewWriter(out)
	var offset int64
	for _, member := range members {
		header := member.header()
		shared := header.Extra
		// An entry that only lies beyond 4 GiB has Zip64 fields too, in the directory.
		if max(member.Size, offset) >= math.MaxUint32 {
			header.ReaderVersion, header.CreatorVersion = zip64Version, header.CreatorVersion&0xff00|zip64Version
		}
		if member.Size >= math.MaxUint32 {
			// The library gives Zip64 sizes to the directory alone, but streaming readers need them here too.
			header.Extra = appendExtra(shared, 0x0001, binary.LittleEndian.AppendUint64(
				binary.LittleEndian.AppendUint64(nil, uint64(member.Size)), uint64(member.Size)))
		}
		body, err := writer.CreateRaw(header)
		if err == nil {
			err = writer.Flush()
		}
		layout.Headers, header.Extra = append(layout.Headers, out.kept), shared
		offset += int64(len(out.kept)) + member.Size
		*out = recorder{ignoring: true}
		for left := member.Size; left > 0 && err == nil; left -= int64(len(filler)) {
			_, err = body.Write(filler[:min(left, int64(len(filler)))])
		}
		if err == nil {
			err = writer.Flush()
		}
		if err != nil {
			return Layout{}, err
		}
		out.ignoring = false
	}
	err := writer.Close()
	layout.Directory = out.kept
	return layout, err
}

func (m Member) header() *zip.FileHeader {
	const utf8Flag, version, timestampID = 0x800, 20, 0x5455
	header := &zip.FileHeader{
		Name: m.Name, Method: zip.Store, CRC32: m.CRC32, CompressedSize64: uint64(m.Size), UncompressedSize64: uint64(m.Size),
		ReaderVersion: version, CreatorVersion: version,
	}
	header.SetMode(0o644)
	if utf8.ValidString(m.Name) {
		header.Flags = utf8Flag
	}
	modified := m.Modified
	if modified.Year() < 1980 || modified.Year() > 2100 {
		modified = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	header.SetModTime(modified) //nolint:staticcheck // CreateRaw writes only the fields that this sets.
	header.Extra = appendExtra(nil, timestampID, binary.LittleEndian.AppendUint32([]byte{1}, uint32(modified.Unix())))
	return header
}

func appendExtra(extra []byte, id uint16, content []byte) []byte {
	extra = binary.LittleEndian.AppendUint16(extra[:len(extra):len(extra)], id)
	return append(binary.LittleEndian.AppendUint16(extra, uint16(len(content))), content...)
}
