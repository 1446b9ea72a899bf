package wire_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/podium-ml/podium/parser/wire"
)

func TestAShortFieldIsReadAsTheLibraryReadsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for start := range 1 << 16 {
		message := append([]byte{byte(start >> 8), byte(start)}, make([]byte, random.IntN(140))...)
		number, kind, n := protowire.ConsumeTag(message)
		r := wire.Read(message)
		read := r.Next()
		if n < 0 || kind != protowire.BytesType {
			if read && r.Type == protowire.BytesType {
				t.Fatalf("%x was read as bytes", message[:2])
			}
			continue
		}
		content, n := protowire.ConsumeBytes(message[n:])
		if read != (n >= 0) || read && (!r.Is(number) || !bytes.Equal(r.Bytes, content) || cap(r.Bytes) != cap(content)) {
			t.Fatalf("%x of %d bytes gave %+v", message[:2], len(message), r)
		}
	}
}
