package bench

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/podium-ml/podium/internal/synth"
)

// printedLog returns a train.log of about size bytes, most of which comes from what is printed for each batch.
func printedLog(name, title string, size int, batch func(out io.Writer, epoch, batch, step int, loss float64) int) input {
	return input{"printed-" + name, title, 0, func(g *generator) {
		g.best = fmt.Sprintf("checkpoints/epoch_%d.pt", bestSave)
		g.text("train.log", func(out *bufio.Writer) {
			for epoch, step, written := 1, 0, 0; epoch <= saves; epoch++ {
				for i := 1; written < size/saves*epoch; i++ {
					step++
					written += batch(out, epoch, i, step, g.noisy(float64(written)/float64(size)))
				}
				fmt.Fprintf(out, "\nEpoch %d/%d, Validation Loss: %.4f\n", epoch, saves, validation(epoch, true))
				g.torch(fmt.Sprintf("checkpoints/epoch_%d.pt", epoch), synth.StateDict(uint64(epoch), 1, 2))
			}
		})
	}}
}

func logLine(out io.Writer, epoch, _, step int, loss float64) int {
	now := time.Unix(1.79e9, 0).UTC().Add(time.Duration(step) * 37 * time.Millisecond).Format("2006-01-02 15:04:05,000")
	n, _ := fmt.Fprintf(out, "%s - INFO - Epoch %d/%d, step %d, loss: %.4f, acc: %.2f%%, lr: 1.0e-03\n", now, epoch, saves, step, loss, 100-50*loss)
	return n
}

func progressBar(out io.Writer, epoch, batch, _ int, loss float64) int {
	const batches = 1_000_000
	n, _ := fmt.Fprintf(out, "\rEpoch %d: %3d%%|███▌      | %d/%d [00:%02d<00:10, 12.34it/s, loss=%.4f]", epoch, 100*batch/batches, batch, batches, batch%60, loss)
	return n
}

var printedColumns = []string{"Log", "CLI", "MB/s", "Memory", "Page", "MB/s", "Memory"}

func (s Setup) printed(in input, dir, best string) error {
	log, err := os.Stat(filepath.Join(dir, "train.log"))
	if err != nil {
		return err
	}
	m, err := s.medians(watched("cli", best, "", s.CLI, "rank", dir, "--top", "1"), s.page("load", dir, best))
	speed := func(seconds float64) int { return int(float64(log.Size()) / 1e6 / seconds) }
	if err == nil {
		printRow(in.title, m["cli"], speed(m["cli"]), megabytes(m["cliMemory"]), m["page"], speed(m["page"]), megabytes(m["memory"]))
	}
	return err
}

const archiveName = "download.zip"

// zippedRun returns one zip of a small log and of PyTorch checkpoints of 100 MB.
func zippedRun(name, title string, method uint16) input {
	return input{"archive-" + name, title, 0, func(g *generator) {
		g.best = fmt.Sprintf("%s/checkpoints/step_%d00.pt", archiveName, bestSave)
		g.file(archiveName, func(out *os.File) error {
			archive, log := zip.NewWriter(out), synth.NewEvents(1.79e9)
			// Weights have no repeats to find, so that looking for none gives the same zip sooner.
			archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.HuffmanOnly) })
			for save := 1; save <= saves; save++ {
				log.Scalar("val/loss", int64(100*save), validation(save, true))
				entry, err := archive.CreateHeader(&zip.FileHeader{Name: fmt.Sprintf("checkpoints/step_%d00.pt", save), Method: method})
				if err == nil {
					err = synth.WriteTorch(entry, synth.Dict{"step", 100 * save, "model", wideModel(uint64(save), 640)})
				}
				if err != nil {
					return err
				}
			}
			entry, err := archive.CreateHeader(&zip.FileHeader{Name: eventFile, Method: method})
			if err == nil {
				_, err = entry.Write(log.Data)
			}
			return errors.Join(err, archive.Close())
		})
	}}
}

var archiveColumns = []string{"Input", "CLI", "Read", "Memory", "Page"}

func (s Setup) archive(in input, dir, best string) error {
	m, err := s.medians(watched("cli", best, "", s.CLI, "rank", dir, "--top", "1"), s.page("load", dir, best))
	if err == nil {
		printRow(in.title, m["cli"], fmt.Sprintf("%.1f MB", m["cliRead"]/1e6), megabytes(m["cliMemory"]), m["page"])
	}
	return err
}
