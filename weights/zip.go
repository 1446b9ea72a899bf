package weights

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"path"
	"slices"

	"github.com/podium-ml/podium/internal/pyjson"
	"github.com/podium-ml/podium/weights/torch"
)

// Mark is what Podium's own models carry: as a key of a safetensors file's metadata, or at the start of a PyTorch file's comment.
const Mark = "podium"

// handoverNames are the files that Podium puts in every zip.
var handoverNames = []string{"manifest.json", "ranking.csv", "report.html"}

func (in *inspection) zip() Facts {
	archive, err := zip.NewReader(in.file, in.file.Size())
	if err != nil || !in.owns(archive) {
		return Facts{Flaw: Cut}
	}
	if file, err := torch.FromZip(in.file, archive, &in.decoder); err == nil {
		return in.torch(file)
	}
	entry := func(name string) *zip.File {
		for _, entry := range archive.File {
			if entry.Name == name {
				return entry
			}
		}
		return nil
	}
	switch {
	case entry("data") != nil && entry("policy.pth") != nil:
		return stableBaselines(entry("data"), entry("policy.pth"))
	case entry("model.weights.h5") != nil && entry("metadata.json") != nil:
		return opaqueModel(entry("model.weights.h5"))
	case !slices.ContainsFunc(handoverNames, func(name string) bool {
		return !slices.ContainsFunc(archive.File, func(entry *zip.File) bool { return path.Base(entry.Name) == name })
	}):
		return Facts{Content: Handover}
	}
	return Facts{}
}

// owns reports whether a directory lists the file's first entry. In a zip that is cut off, the directory
// that is found may be that of another zip, stored within it.
func (in *inspection) owns(archive *zip.Reader) bool {
	const nameAt = 30
	first := in.window.head[min(nameAt, len(in.window.head)):]
	return slices.ContainsFunc(archive.File, func(entry *zip.File) bool { return bytes.HasPrefix(first, []byte(entry.Name)) })
}

// opaqueModel describes a model that is one entry of a zip, in a format of its own.
func opaqueModel(entry *zip.File) Facts {
	facts := Facts{Content: Model}
	if entry.CRC32 != 0 {
		facts.Weights = mix(Digest(entry.CRC32), entry.UncompressedSize64)
	}
	return facts
}

func stableBaselines(data, policy *zip.File) Facts {
	// The last observations are in there, which for images take a few MB.
	const maxData = 16 << 20
	facts := opaqueModel(policy)
	reader, err := data.Open()
	if err != nil || data.UncompressedSize64 > maxData {
		return facts
	}
	text, err := io.ReadAll(reader)
	if errors.Join(err, reader.Close()) != nil {
		return facts
	}
	fields := pyjson.Parse(string(text))
	if steps, ok := fields.Field("num_timesteps").Number(); ok {
		facts.Step = count(steps)
	}
	started, _ := fields.Field("start_time").Number()
	facts.Started = unixTime(started)
	return facts
}
