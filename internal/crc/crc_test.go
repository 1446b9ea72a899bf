package crc

import (
	"bytes"
	"hash/crc32"
	"math/rand/v2"
	"testing"
)

func TestFoldingGivesTheLibrarysCRC(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	random, data := rand.New(source), make([]byte, 1<<20)
	_, _ = source.Read(data)
	sizes := []int{0, 1, 2 * reach, 2*reach + 1023, 2*reach + 1024, 2*reach + 1025, len(data)}
	for range 300 {
		sizes = append(sizes, random.IntN(20_000))
	}
	for _, size := range sizes {
		before := random.Uint32()
		want := crc32.Update(before, crc32.IEEETable, data[:size])
		if got, public := fold(before, bytes.Clone(data[:size])), Consume(before, bytes.Clone(data[:size])); got != want || public != want {
			t.Fatalf("%d bytes after %08x: got %08x and %08x, want %08x", size, before, got, public, want)
		}
	}
}

func BenchmarkCRC(b *testing.B) {
	data := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	for name, update := range map[string]func(){
		"folded":  func() { fold(0, data) },
		"library": func() { crc32.ChecksumIEEE(data) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				update()
			}
		})
	}
}
