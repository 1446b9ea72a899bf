package weights

import (
	"io"
	"path"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
)

// MaxTextLink is the size of the largest file that TextLink reads.
const MaxTextLink = 255

// relativePath matches a path to a file with an extension, without the characters that would make it a sentence or data.
var relativePath = lazy.Regexp(`^[\pL\pN_.][\pL\pN_./=+,@-]*\.\pL[\pL\pN]*$`)

// TextLink returns the path that a file holds in place of a symbolic link, as Git writes one where it can make none.
// For any other file it returns "". Only a path that leads to a file shows that it was a link.
func TextLink(file *io.SectionReader) string {
	if file.Size() > MaxTextLink {
		return ""
	}
	data, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
	target := strings.TrimRight(string(data), "\r\n")
	if err != nil || !relativePath().MatchString(target) || strings.Count(target, path.Ext(target)) > 1 {
		return ""
	}
	return target
}
