package main

import (
	"errors"
	"os"
	"path/filepath"
)

func writeFile(name string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, content, 0o666))
}
