package unpack_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/podium-ml/podium/internal/unpack"
)

var saved = time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC)

type entry struct {
	name string
	data []byte
	link string
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// noise shrinks by about half.
func noise(size int) []byte {
	data := make([]byte, size)
	must(rand.NewChaCha8([32]byte{byte(size)}).Read(data))
	for i := range data {
		data[i] &= 15
	}
	return data
}

func zipOf(method uint16, entries ...entry) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: method, Modified: saved}
		if e.link != "" {
			header.SetMode(fs.ModeSymlink)
		}
		must(must(w.CreateHeader(header)).Write(append([]byte(e.link), e.data...)))
	}
	check(w.Close())
	return out.Bytes()
}

func tarOf(entries ...entry) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, e := range entries {
		header := &tar.Header{Name: e.name, Size: int64(len(e.data)), ModTime: saved, Linkname: e.link}
		if e.link != "" {
			header.Typeflag = tar.TypeSymlink
		}
		check(w.WriteHeader(header))
		must(w.Write(e.data))
	}
	check(w.Close())
	return out.Bytes()
}

// gzipOf starts a new gzip member every piece bytes.
func gzipOf(data []byte, piece int) []byte {
	var out bytes.Buffer
	for part := range slices.Chunk(data, piece) {
		w := must(gzip.NewWriterLevel(&out, gzip.BestSpeed))
		must(w.Write(part))
		check(w.Close())
	}
	return out.Bytes()
}

func allFormats(entries ...entry) map[string][]byte {
	plain := tarOf(entries...)
	return map[string][]byte{
		"stored": zipOf(zip.Store, entries...), "deflated": zipOf(zip.Deflate, entries...),
		"tar": plain, "gzip": gzipOf(plain, len(plain)), "gzip in members": append(gzipOf(plain, 700_001), 0, 0, 0),
	}
}

// metered counts the bytes that are read of its files.
type metered struct {
	fstest.MapFS
	read int
}

type meteredFile struct {
	fs.File
	*metered
}

func (m *metered) Open(name string) (fs.File, error) {
	file, err := m.MapFS.Open(name)
	return meteredFile{file, m}, err
}

func (f meteredFile) Stat() (fs.FileInfo, error) { return f.File.Stat() }

func (f meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	f.read += len(p)
	return f.File.(io.ReaderAt).ReadAt(p, offset)
}

func open(data []byte) (*unpack.Archive, *metered, error) {
	outer := &metered{MapFS: fstest.MapFS{"in/a.zip": {Data: data}}}
	a, err := unpack.Open(outer, "in/a.zip", unpack.Options{Room: 64 << 20})
	return a, outer, err
}

func mustOpen(t *testing.T, data []byte) (*unpack.Archive, *metered) {
	t.Helper()
	a, outer, err := open(data)
	if err != nil {
		t.Fatal(err)
	}
	return a, outer
}

func names(a *unpack.Archive) string {
	var found []string
	check(fs.WalkDir(a, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			found = append(found, strings.TrimPrefix(name, "in/a.zip/"))
		}
		return err
	}))
	return strings.Join(found, " ")
}

func TestFilesReadAtAnyOffsetWithTheirTimes(t *testing.T) {
	entries := []entry{{name: "log.csv", data: noise(100)}, {name: "ckpt/1.pt", data: noise(3<<20 + 5)}, {name: "ckpt/2.pt", data: noise(512 << 10)}, {name: "empty"}}
	for format, data := range allFormats(entries...) {
		a, _ := mustOpen(t, data)
		random := rand.New(rand.NewPCG(1, 2))
		for _, e := range entries {
			file := must(a.Open("in/a.zip/" + e.name)).(*unpack.File)
			for range 20 {
				from := random.IntN(len(e.data) + 1)
				got := make([]byte, random.IntN(400_000))
				n, err := file.ReadAt(got, int64(from))
				if want := e.data[from:min(from+len(got), len(e.data))]; !bytes.Equal(got[:n], want) || n < len(got) && !errors.Is(err, io.EOF) {
					t.Fatalf("%s: %s at %d gave %d bytes and %v", format, e.name, from, n, err)
				}
			}
			if !bytes.Equal(must(io.ReadAll(file)), e.data) || !must(file.Stat()).ModTime().Equal(saved) {
				t.Errorf("%s: %s differs", format, e.name)
			}
			if _, offset, ok := file.Extent(); ok != (format == "stored" || format == "tar") || ok && !bytes.HasPrefix(data[offset:], e.data) {
				t.Errorf("%s: the extent of %s is %d, %v", format, e.name, offset, ok)
			}
		}
	}
}

func TestJumpingAboutDoesNotInflateFromTheStart(t *testing.T) {
	const size, count = 2 << 20, 24
	var entries []entry
	for i := range count {
		entries = append(entries, entry{name: fmt.Sprint(i), data: noise(size)})
	}
	whole := tarOf(entries...)
	gzipped, zipped := gzipOf(whole, len(whole)), zipOf(zip.Deflate, entry{name: "all", data: whole})
	ofGzip, gzipMeter := mustOpen(t, gzipped)
	ofZip, zipMeter := mustOpen(t, zipped)
	readByte := func(a *unpack.Archive, name string, at int) {
		must(must(a.Open("in/a.zip/"+name)).(io.ReaderAt).ReadAt(make([]byte, 1), int64(at)))
	}
	for i := count - 1; i >= 0; i-- {
		readByte(ofGzip, fmt.Sprint(i), size-1)
		readByte(ofGzip, fmt.Sprint(i), 0)
		readByte(ofZip, "all", i*size)
	}
	if gzipMeter.read > 3*len(gzipped) || zipMeter.read > 3*len(zipped) {
		t.Errorf("read %d of %d bytes, and %d of %d", gzipMeter.read, len(gzipped), zipMeter.read, len(zipped))
	}
}

func TestListingSkipsTheContents(t *testing.T) {
	formats := allFormats(entry{name: "1.pt", data: noise(1 << 20)}, entry{name: "2.pt", data: noise(1 << 20)})
	for _, format := range []string{"stored", "deflated", "tar"} {
		if _, outer := mustOpen(t, formats[format]); outer.read > 16<<10 {
			t.Errorf("%s: read %d bytes", format, outer.read)
		}
	}
}

func TestPathsStayInside(t *testing.T) {
	for format, data := range allFormats(
		entry{name: "/abs/x", data: []byte("old")}, entry{name: "./abs/x", data: []byte("new")}, entry{name: `win\y`}, entry{name: "../up"}, entry{name: "win"},
		entry{name: "abs/best", link: "x"}, entry{name: "out", link: "../../etc/passwd"}, entry{name: "root", link: "/abs/x"}, entry{name: "loop", link: "loop"},
	) {
		a, _ := mustOpen(t, data)
		if got := names(a); got != "abs/best abs/x win/y" || string(must(fs.ReadFile(a, "in/a.zip/abs/best"))) != "new" {
			t.Errorf("%s: got %s", format, got)
		}
		if len(a.Problems) != 1 || !strings.HasPrefix(a.Problems[0], "2 files") {
			t.Errorf("%s: got %q", format, a.Problems)
		}
	}
}

func TestACutArchiveKeepsItsWholeFilesOrIsRefused(t *testing.T) {
	for format, data := range allFormats(entry{name: "1.pt", data: noise(1000)}, entry{name: "2.pt", data: noise(200_000)}) {
		a, _, err := open(data[:len(data)/2])
		if format == "stored" || format == "deflated" {
			if !errors.Is(err, unpack.ErrCutOff) {
				t.Errorf("%s: got %v", format, err)
			}
		} else if err != nil || names(a) != "1.pt" || len(a.Problems) != 1 || !bytes.Equal(must(fs.ReadFile(a, "in/a.zip/1.pt")), noise(1000)) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestDamageFailsAChecksum(t *testing.T) {
	formats := allFormats(entry{name: "1.pt", data: noise(1000)})
	formats["stored"][500]++
	a, _ := mustOpen(t, formats["stored"])
	if _, err := fs.ReadFile(a, "in/a.zip/1.pt"); !errors.Is(err, unpack.ErrChecksum) {
		t.Errorf("zip: got %v", err)
	}
	formats["gzip"][len(formats["gzip"])-6]++
	if _, _, err := open(formats["gzip"]); !errors.Is(err, unpack.ErrChecksum) {
		t.Errorf("gzip: got %v", err)
	}
}

func TestAReplacedArchiveIsNotRead(t *testing.T) {
	a, outer := mustOpen(t, tarOf(entry{name: "1.pt"}))
	outer.MapFS["in/a.zip"] = &fstest.MapFile{Data: tarOf(entry{name: "2.pt"}), ModTime: saved}
	if _, err := a.Open("in/a.zip/1.pt"); !errors.Is(err, unpack.ErrChanged) {
		t.Errorf("got %v", err)
	}
}

func TestLimits(t *testing.T) {
	var bomb, header bytes.Buffer
	w := zip.NewWriter(&bomb)
	must(w.CreateRaw(&zip.FileHeader{Name: "a", Method: zip.Deflate, UncompressedSize64: 1 << 40}))
	check(w.Close())
	check(tar.NewWriter(&header).WriteHeader(&tar.Header{Name: "a", Size: 1 << 40}))
	for _, data := range [][]byte{bomb.Bytes(), gzipOf(header.Bytes(), 1<<20)} {
		if _, _, err := open(data); !errors.Is(err, unpack.ErrExpansion) {
			t.Errorf("got %v", err)
		}
	}
	if _, _, err := open(zipOf(zip.Store, slices.Repeat([]entry{{name: "a"}}, unpack.MaxEntries+1)...)); !errors.Is(err, unpack.ErrTooManyEntries) {
		t.Errorf("got %v", err)
	}
}

func FuzzOpen(f *testing.F) {
	for _, data := range allFormats(entry{name: "a/b", data: noise(40)}, entry{name: "c", link: "a/b"}) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		a, _, err := open(data)
		if err != nil {
			return
		}
		check(fs.WalkDir(a, ".", func(name string, d fs.DirEntry, err error) error {
			if content, err := fs.ReadFile(a, name); err == nil && (int64(len(content)) != must(d.Info()).Size() || !strings.HasPrefix(name, "in/a.zip/")) {
				t.Errorf("%q gave %d bytes", name, len(content))
			}
			return err
		}))
	})
}

func TestATarThatIsCutBetweenFilesSaysSo(t *testing.T) {
	data := tarOf(entry{name: "1.pt", data: noise(100)}, entry{name: "2.pt", data: noise(100)})
	for size, problems := range map[int]int{700: 1, 1024: 1, len(data): 0} {
		if a, _ := mustOpen(t, data[:size]); len(a.Problems) != problems || !strings.HasPrefix(names(a), "1.pt") {
			t.Errorf("of %d bytes: got %s and %q", size, names(a), a.Problems)
		}
	}
}

func TestLinksTakeRoomAsCopiesDo(t *testing.T) {
	entries := []entry{{name: "log.csv", data: make([]byte, 1<<20)}}
	for i := range 64 {
		entries = append(entries, entry{name: fmt.Sprint(i, ".csv"), link: "log.csv"})
	}
	if _, _, err := open(tarOf(entries...)); !errors.Is(err, unpack.ErrExpansion) {
		t.Errorf("got %v", err)
	}
}

func TestFoldersThatPathsImplyAreLimitedToo(t *testing.T) {
	const depth = 50
	var entries []entry
	for i := range unpack.MaxEntries/depth + 1 {
		entries = append(entries, entry{name: fmt.Sprint(i, strings.Repeat("/a", depth))})
	}
	if _, _, err := open(zipOf(zip.Store, entries...)); !errors.Is(err, unpack.ErrTooManyEntries) {
		t.Errorf("got %v", err)
	}
}
