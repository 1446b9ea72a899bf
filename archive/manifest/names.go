package manifest

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
)

// The names of Podium's own files.
const (
	Name        = "manifest.json"
	RankingName = "ranking.csv"
	ReportName  = "report.html"
	SumsName    = "SHA256SUMS"
)

// ownPrefix goes before one of those names for as long as a user's file has it.
const ownPrefix = "podium-"

// IsName reports whether a base name is one that Podium gives its manifest.
func IsName(base string) bool {
	return strings.ReplaceAll(base, ownPrefix, "") == Name
}

// FreeName returns name, with a prefix if it is taken.
func FreeName(name string, taken func(string) bool) string {
	for taken(name) {
		name = ownPrefix + name
	}
	return name
}

// SafeName returns a relative path that no unzip program, on any system, can take for a way out of its folder.
func SafeName(name string) string {
	segments := strings.Split(name, "/")
	for i, segment := range segments {
		raw := []byte(segment)
		for j, b := range raw {
			if b == '\\' || b < 0x80 && unicode.IsControl(rune(b)) || b == ':' && i == 0 && j == 1 {
				raw[j] = '_'
			}
		}
		// Windows drops dots and spaces from the end of a name.
		if segments[i] = string(raw); strings.Trim(segment, ". ") == "" {
			segments[i] = "_" + segment + "_"
		}
	}
	return strings.Join(segments, "/")
}

// Clashes returns a caution for each pair of names that some systems take for one file.
// normalise puts text into Unicode's form C.
func Clashes(names []string, normalise func(string) string) []string {
	var notes []string
	seen := map[string]string{}
	for _, name := range names {
		folded := strings.ToLower(normalise(name))
		if other, ok := seen[folded]; ok && other != name {
			notes = append(notes, fmt.Sprintf("%s and %s differ only in letter case or Unicode form. Unpack them on Linux, or one replaces the other.", other, name))
		}
		seen[folded] = name
	}
	return notes
}

// IsOwn reports whether content is a manifest, a ranking or a report that Podium wrote.
// A checksum file could be anyone's, so it never counts.
func IsOwn(content []byte) bool {
	_, err := Parse(content)
	return err == nil || bytes.HasPrefix(content, (&Manifest{}).CSV()) || bytes.Contains(content, []byte(reportMark))
}
