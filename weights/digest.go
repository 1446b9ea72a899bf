package weights

import (
	"math/bits"

	"github.com/podium-ml/podium/internal/pickle"
	"github.com/podium-ml/podium/weights/torch"
)

// mix folds a number into a digest.
func mix(digest Digest, number uint64) Digest {
	high, low := bits.Mul64(uint64(digest)^number^0x9e3779b97f4a7c15, 0xd1342543de82ef95)
	return Digest(high ^ low)
}

func layoutOf(dtype pickle.Dtype, shape []int64) (layout Digest) {
	for _, letter := range []byte(dtype[:min(len(dtype), 16)]) {
		layout = mix(layout, uint64(letter))
	}
	for _, size := range shape {
		layout = mix(layout, uint64(size))
	}
	return layout
}

// digests sums over the tensors, so that neither their names nor their order count.
func digests(file *torch.File, models []torch.Model) (weights, layout Digest) {
	// Under ZeRO-3 a file has empty tensors in place of the parameters, and its few buffers tell no models apart.
	checksummed, complete, filledOverEmpty := false, true, 0
	for _, model := range models {
		for _, t := range model.Tensors {
			own := layoutOf(t.Dtype, t.Shape)
			if layout += own; t.Count > 0 {
				filledOverEmpty++
			} else {
				filledOverEmpty--
			}
			storage, _ := file.Storage(t.Key)
			if complete = complete && storage.Entry != nil; complete {
				weights += mix(mix(own, uint64(storage.Entry.CRC32)), uint64(t.Offset))
				// PyTorch can be told to leave the checksums 0.
				checksummed = checksummed || storage.Entry.CRC32 != 0
			}
		}
	}
	if !complete || !checksummed || filledOverEmpty <= 0 {
		return 0, layout
	}
	return weights, layout
}

func modelBytes(file *torch.File, models []torch.Model) (total int64) {
	counted := map[string]bool{}
	for _, model := range models {
		for _, t := range model.Tensors {
			if storage, _ := file.Storage(t.Key); !counted[t.Key] {
				counted[t.Key], total = true, total+storage.Size
			}
		}
	}
	return total
}
