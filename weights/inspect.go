package weights

import (
	"bytes"
	"io"
	"path"
	"slices"
	"sync"

	"github.com/podium-ml/podium/internal/pickle"
	"github.com/podium-ml/podium/weights/hdf5"
	"github.com/podium-ml/podium/weights/safetensors"
	"github.com/podium-ml/podium/weights/torch"
)

// inspection is one look at a file. Its memory serves the next.
type inspection struct {
	// name is the file's base name.
	name    string
	file    *io.SectionReader
	window  window
	decoder pickle.Decoder
}

var inspections = sync.Pool{New: func() any { return new(inspection) }}

// containers are told by their first bytes, since people give checkpoints any extension or none.
var containers = []struct {
	is   func(head []byte) bool
	read func(*inspection) Facts
}{
	{torch.IsZip, (*inspection).zip},
	{torch.IsLegacy, (*inspection).legacyTorch},
	{safetensors.Is, (*inspection).safetensors},
	{hdf5.Is, (*inspection).hdf5},
	{startsWith("version https://git-lfs.github.com/spec/"), func(*inspection) Facts { return Facts{Flaw: Pointer} }},
	{isFlax, func(*inspection) Facts { return Facts{Content: Model} }},
	{startsWith("\x80"), (*inspection).plainPickle},
}

// Inspect returns what a checkpoint, or a JSON or YAML file beside one, says. It usually reads the file's head
// and its tail. A file that cannot be read, or is past a limit, says nothing.
func Inspect(name string, file *io.SectionReader) Facts {
	if file.Size() == 0 {
		return Facts{Flaw: Empty}
	}
	in := inspections.Get().(*inspection)
	defer inspections.Put(in)
	in.window.open(file)
	in.name, in.file = path.Base(name), io.NewSectionReader(&in.window, 0, file.Size())
	read := (*inspection).stateFile
	for _, container := range containers {
		if container.is(in.window.head) {
			read = container.read
			break
		}
	}
	facts := read(in)
	if facts.Content == Unknown && NamesSettings(in.name) && in.holdsCredential() {
		facts.Content = Credentials
	}
	if in.window.err != nil {
		return Facts{}
	}
	return facts
}

// isFlax tells MessagePack that starts with a map, and soon holds an array's type as Flax writes it.
func isFlax(head []byte) bool {
	isMap := len(head) > 0 && (head[0] > 0x80 && head[0] < 0x90 || head[0] == 0xde)
	return isMap && slices.ContainsFunc([]string{"\xa7float32", "\xa7float16", "\xa8bfloat16"}, func(dtype string) bool { return bytes.Contains(head, []byte(dtype)) })
}

func (in *inspection) hdf5() Facts {
	if hdf5.IsCut(in.window.head, in.file.Size()) {
		return Facts{Flaw: Cut}
	}
	return Facts{}
}

// plainPickle reads what pickle.dump wrote. A large one is mostly weights, which lie within the pickle.
func (in *inspection) plainPickle() Facts {
	data, _ := in.whole(maxStateFile)
	root, _, err := in.decoder.Decode(string(data))
	if err != nil {
		return Facts{}
	}
	return factsOf(in.name, treeOfPickle(root, nil))
}
