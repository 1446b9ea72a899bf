package synth

import (
	"encoding/binary"
	"hash/crc32"
)

// WandB is a .wandb file being written.
type WandB struct {
	Data []byte
	rows int64
}

// NewWandB starts a file.
func NewWandB() *WandB { return &WandB{Data: []byte(":W&B\xe1\xbe\x00")} }

// Record appends a record, split over blocks as needed.
func (w *WandB) Record(record []byte) *WandB {
	const block, header = 32 << 10, 7
	for first := true; first || len(record) > 0; first = false {
		if left := block - len(w.Data)%block; left < header {
			w.Data = append(w.Data, make([]byte, left)...)
		}
		size := min(len(record), block-len(w.Data)%block-header)
		kind := map[[2]bool]byte{{true, true}: 1, {true, false}: 2, {false, false}: 3, {false, true}: 4}[[2]bool{first, size == len(record)}]
		chunk := append([]byte{kind}, record[:size]...)
		w.Data = binary.LittleEndian.AppendUint32(w.Data, crc32.ChecksumIEEE(chunk))
		w.Data = append(binary.LittleEndian.AppendUint16(w.Data, uint16(size)), chunk...)
		record = record[size:]
	}
	return w
}

func items(keysAndJSON []string) []byte {
	var out []byte
	for i := 0; i < len(keysAndJSON); i += 2 {
		out = append(out, Bytes(1, Text(2, keysAndJSON[i]), Text(16, keysAndJSON[i+1]))...)
	}
	return out
}

// Log appends a history row of keys and JSON values, at the next step.
func (w *WandB) Log(keysAndJSON ...string) *WandB {
	w.rows++
	return w.Record(Bytes(2, items(keysAndJSON), Bytes(2, Varint(1, w.rows-1))))
}

// Config appends settings, as keys and JSON values.
func (w *WandB) Config(keysAndJSON ...string) *WandB { return w.Record(Bytes(5, items(keysAndJSON))) }
