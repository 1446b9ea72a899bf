package typescript

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
)

// compiled reads packages as the compiler left them, since reflection does not show constants.
var compiled = importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
	file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
	if err != nil {
		return nil, fmt.Errorf("compiling %s: %w", path, err)
	}
	return os.Open(strings.TrimSpace(string(file)))
})

// constantsOf returns the zero value and the exported constants of a type, or nothing if it has no constants.
func constantsOf(t reflect.Type) ([]string, error) {
	pkg, err := compiled.Import(t.PkgPath())
	if err != nil {
		return nil, err
	}
	var values []string
	for _, name := range pkg.Scope().Names() {
		if constant, ok := pkg.Scope().Lookup(name).(*types.Const); ok && constant.Type().String() == fullName(t) {
			values = append(values, constant.Val().ExactString())
		}
	}
	if len(values) == 0 {
		return nil, nil
	}
	values = append(values, fmt.Sprintf("%#v", reflect.Zero(t)))
	slices.Sort(values)
	return slices.Compact(values), nil
}

func fullName(t reflect.Type) string { return t.PkgPath() + "." + t.Name() }
