package weights

import (
	"bytes"
	"encoding/binary"
	"io"
	"path"

	"github.com/podium-ml/podium/weights/torch"
)

// maxHead holds the pickle of a model of several thousand tensors.
const maxHead = 1 << 20

// InspectHead is Inspect for a file that is known to be whole, and whose end is dear to reach. Of a PyTorch zip it
// reads only the pickle, so it has no digest of the weights, and no number that is stored as a tensor.
func InspectHead(name string, file *io.SectionReader) Facts {
	const lengthsAt, nameAt = 26, 30
	head := make([]byte, min(file.Size(), maxHead))
	if n, _ := file.ReadAt(head, 0); n < nameAt || NamesSettings(name) && file.Size() <= maxSettingsFile || !bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		return Inspect(name, file)
	}
	// The pickle is the first entry, after its name and some padding, and shows its own end.
	start := nameAt + int(binary.LittleEndian.Uint16(head[lengthsAt:])) + int(binary.LittleEndian.Uint16(head[lengthsAt+2:]))
	in := &inspection{name: path.Base(name)}
	root, _, err := in.decoder.Decode(string(head[min(start, len(head)):]))
	if err != nil {
		return Inspect(name, file)
	}
	return in.torch(&torch.File{Root: root})
}
