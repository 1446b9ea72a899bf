package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"hash/crc32"
	"io/fs"
	"time"
)

// member is a file in an archive.
type member struct {
	name    string
	content []byte
	mode    fs.FileMode
}

const (
	readable   fs.FileMode = 0o644
	executable fs.FileMode = 0o755
)

// packedAt dates every member, so that one commit always gives the same archives. Zip has no earlier day.
var packedAt = time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)

// dosPackedAt is packedAt as a zip's header holds it: month and day, in a year counted from 1980.
const dosPackedAt = 1<<5 | 1

func membersOf(files fs.FS, patterns ...string) ([]member, error) {
	var members []member
	for _, pattern := range patterns {
		names, err := fs.Glob(files, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			content, err := fs.ReadFile(files, name)
			if err != nil {
				return nil, err
			}
			members = append(members, member{name, content, readable})
		}
	}
	return members, nil
}

func zipOf(members []member) ([]byte, error) {
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, m := range members {
		if err := m.addTo(writer); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return out.Bytes(), err
}

// addTo compresses first and writes the sizes in the header. Otherwise they would follow the data in a
// "data descriptor", and PyPI refuses a wheel that has one.
func (m member) addTo(writer *zip.Writer) error {
	var compressed bytes.Buffer
	compressor, err := flate.NewWriter(&compressed, flate.DefaultCompression)
	if err != nil {
		return err
	}
	if _, err := compressor.Write(m.content); err != nil {
		return err
	}
	if err := compressor.Close(); err != nil {
		return err
	}
	const deflateVersion = 20
	header := &zip.FileHeader{
		Name: m.name, Method: zip.Deflate, CreatorVersion: deflateVersion, ReaderVersion: deflateVersion,
		ModifiedDate: dosPackedAt, //nolint:staticcheck // CreateRaw ignores Modified.
		CRC32:        crc32.ChecksumIEEE(m.content), CompressedSize64: uint64(compressed.Len()), UncompressedSize64: uint64(len(m.content)),
	}
	header.SetMode(m.mode)
	file, err := writer.CreateRaw(header)
	if err != nil {
		return err
	}
	_, err = compressed.WriteTo(file)
	return err
}

func tarOf(members []member) ([]byte, error) {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	writer := tar.NewWriter(compressor)
	for _, m := range members {
		if err := writer.WriteHeader(&tar.Header{Name: m.name, Size: int64(len(m.content)), Mode: int64(m.mode), ModTime: packedAt}); err != nil {
			return nil, err
		}
		if _, err := writer.Write(m.content); err != nil {
			return nil, err
		}
	}
	err := errors.Join(writer.Close(), compressor.Close())
	return out.Bytes(), err
}
