package main

import (
	"bytes"
	"os"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	t.Chdir("..")
	for _, g := range generated {
		files, err := g.make()
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range files {
			if have, _ := os.ReadFile(name); !bytes.Equal(have, want) {
				t.Errorf("%s is stale; run: go run ./build generate", name)
			}
		}
	}
}
