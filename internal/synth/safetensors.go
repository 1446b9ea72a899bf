package synth

import (
	"encoding/binary"
	"fmt"
)

// Safetensors returns a file with one flat tensor, named "weight", of elements that are width bytes each.
func Safetensors(dtype string, width int64, data []byte) []byte {
	return append(SafetensorsHeader(dtype, width, int64(len(data))), data...)
}

// SafetensorsHeader returns what comes before size bytes of such a tensor.
func SafetensorsHeader(dtype string, width, size int64) []byte {
	header := fmt.Sprintf(`{"weight":{"dtype":%q,"shape":[%d],"data_offsets":[0,%d]}}`, dtype, size/width, size)
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
}
