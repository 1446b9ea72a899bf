package manifest

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/internal/nfc"
)

// The names of Podium's own files.
const (
	Name        = "manifest.json"
	RankingName = "ranking.csv"
	ReportName  = "report.html"
	SumsName    = "SHA256SUMS"
)

var (
	ownName = lazy.Regexp(`^(podium-)*(\d+-)?manifest\.json$`)
	// deviceName matches what Windows takes for a device, whatever its extension.
	deviceName = lazy.Regexp(`(?i)^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)`)
)

// IsName reports whether a base name is one that Podium gives its manifest.
func IsName(base string) bool { return strings.HasSuffix(base, Name) && ownName().MatchString(base) }

// Generation counts the names that FreeName found taken before it came to this one.
func Generation(base string) int {
	match := ownName().FindStringSubmatch(base)
	if n, err := strconv.Atoi(strings.TrimSuffix(match[2], "-")); err == nil {
		return n
	}
	return min(len(match[1]), 1)
}

// FreeName returns the name of one of Podium's files, with a prefix if it is taken.
func FreeName(name string, taken func(string) bool) string {
	free := name
	for n := 1; taken(free); n++ {
		if free = "podium-" + name; n > 1 {
			free = fmt.Sprintf("podium-%d-%s", n, name)
		}
	}
	return free
}

// SafeName returns a relative path that every system can unpack, and that none can take for a way out of its folder.
func SafeName(name string) string {
	segments := strings.Split(name, "/")
	for i, segment := range segments {
		raw := []byte(segment)
		for j, b := range raw {
			if b < ' ' || strings.IndexByte("\\<>:\"|?*\x7f", b) >= 0 {
				raw[j] = '_'
			}
		}
		segments[i] = string(raw)
		// Windows drops dots and spaces from the end of a name.
		kept := strings.TrimRight(segment, ". ")
		if kept == "" || deviceName().MatchString(segment) {
			segments[i] = "_" + segments[i]
		}
		if kept == "" || kept != segment {
			segments[i] += "_"
		}
	}
	return strings.Join(segments, "/")
}

// StoredName returns the file's name in a zip or a copy.
func (f *File) StoredName() string { return cmp.Or(f.StoredAs, f.Path) }

// AssignNames sets StoredAs wherever a path is not safe, or would be taken for an earlier one by
// systems that ignore letter case and Unicode form.
func (m *Manifest) AssignNames() {
	owners := map[string]string{}
	fold := func(name string) string { return strings.ToLower(nfc.String(name)) }
	for _, f := range m.Files() {
		safe := SafeName(f.Path)
		name, extension := safe, path.Ext(safe)
		for n := 2; owners[fold(name)] != "" && owners[fold(name)] != f.Path; n++ {
			name = fmt.Sprintf("%s~%d%s", strings.TrimSuffix(safe, extension), n, extension)
		}
		if owners[fold(name)] = f.Path; name != f.Path {
			f.StoredAs = name
		}
	}
}
