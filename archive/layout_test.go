package archive_test

import (
	"archive/zip"
	"io"
	"testing"

	"github.com/podium-ml/podium/archive"
)

// hollowZip reads as a zip whose members are all zeros, without storing them.
type hollowZip map[int64][]byte

func (h hollowZip) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	for at, part := range h {
		if at < offset+int64(len(p)) && offset < at+int64(len(part)) {
			copy(p[max(0, at-offset):], part[max(0, offset-at):])
		}
	}
	return len(p), nil
}

func TestZip64SizesAndOffsets(t *testing.T) {
	for _, sizes := range [][]int64{{4<<30 + 1, 5}, {1<<32 - 1, 5}, {3 << 29, 3 << 29, 3 << 29, 5}, make([]int64, 70_000)} {
		members := make([]archive.Member, len(sizes))
		for i, size := range sizes {
			members[i] = archive.Member{Name: "é", Size: size}
		}
		layout, err := archive.Lay(members)
		if err != nil {
			t.Fatal(err)
		}
		offsets, last := layout.Offsets(members), len(sizes)-1
		end := offsets[last] + sizes[last]
		file := hollowZip{end: layout.Directory, offsets[last] - int64(len(layout.Headers[last])): layout.Headers[last]}
		reader, err := zip.NewReader(io.NewSectionReader(file, 0, 1<<40), end+int64(len(layout.Directory)))
		if err != nil {
			t.Fatal(err)
		}
		got, err := reader.File[last].DataOffset()
		if first := reader.File[0]; err != nil || got != offsets[last] || first.UncompressedSize64 != uint64(sizes[0]) || first.Method != zip.Store || first.NonUTF8 ||
			(reader.File[last].ReaderVersion == 45) != (got >= 1<<32) {
			t.Errorf("%d members: the last is at %d, want %d; error %v", len(sizes), got, offsets[last], err)
		}
	}
}
