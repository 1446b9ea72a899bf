package disk_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/disk"
	"github.com/podium-ml/podium/internal/testkit"
)

// enterLinkedFolders goes into a folder whose files each hold their own path.
func enterLinkedFolders(t *testing.T) (top string) {
	top = t.TempDir()
	t.Chdir(top)
	for _, name := range []string{"data/exp1/ckpt/a", "data/exp2/a", "runs/exp2/a"} {
		testkit.Must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		testkit.Must(t, os.WriteFile(name, []byte(name), 0o666))
	}
	for link, target := range map[string]string{"data/best": "exp1", "runs/latest": "../data/exp1", "runs/up": ".."} {
		if err := os.Symlink(filepath.FromSlash(target), link); err != nil {
			t.Skip(err)
		}
	}
	return top
}

func TestAFolderThatIsGivenTwiceCountsOnce(t *testing.T) {
	enterLinkedFolders(t)
	for paths, want := range map[string]string{
		"data/best data/exp1 data/exp2": "[data/exp1 data/exp2]",
		"data/exp1 runs/latest":         "[data/exp1]",
		"runs/latest/ckpt data/exp1":    "[data/exp1]",
		"data/exp1/ckpt/a runs/latest":  "[runs/latest]",
		"runs runs/latest":              "[runs]",
		"runs runs/up":                  "[runs/up]",
	} {
		folders, err := disk.Folders(strings.Fields(paths))
		testkit.Must(t, err)
		var given []string
		for _, folder := range folders {
			given = append(given, filepath.ToSlash(disk.Given(folder.FS)))
		}
		if got := fmt.Sprint(given); got != want {
			t.Errorf("%s: got %s, want %s", paths, got, want)
		}
	}
}

func TestAPathLeadsWhereItDoesForOtherPrograms(t *testing.T) {
	t.Chdir(filepath.Join(enterLinkedFolders(t), "runs", "latest"))
	for _, given := range []string{"../exp2", "../exp2/a", "../../runs/latest/../exp2"} {
		folders, err := disk.Folders([]string{given})
		name := strings.TrimSuffix(given, "/a") + "/a"
		want, wantErr := os.ReadFile(name)
		if wantErr != nil {
			continue // Windows takes .. by the letter.
		}
		testkit.Must(t, err)
		if got, err := fs.ReadFile(folders[0].FS, "a"); string(got) != string(want) {
			t.Errorf("%s: read %q (%v), want %q", given, got, err, want)
		}
		if again, _ := os.ReadFile(filepath.Join(disk.Given(folders[0].FS), "a")); string(again) != string(want) {
			t.Errorf("%s is shown as %s", given, disk.Given(folders[0].FS))
		}
		if !disk.IsAmong([]string{".."}, name) {
			t.Errorf("%s is not inside ..", name)
		}
	}
}
