package mean

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/weights/safetensors"
)

func shard(name string, data []byte) File {
	return File{Name: name, Data: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}
}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func fixtures(t testing.TB, names ...string) (shards []File) {
	t.Helper()
	for _, name := range names {
		shards = append(shards, shard(name, fixture(t, "safetensors/"+name+".safetensors")))
	}
	return shards
}

func write(t *testing.T, options Options, models ...[]File) (result File, notes string, err error) {
	t.Helper()
	var out bytes.Buffer
	plan, err := NewPlan(models, options)
	if err != nil {
		return File{}, "", err
	}
	err = plan.Write(t.Context(), &out, func(int64) {})
	return shard("mean", out.Bytes()), strings.Join(plan.Notes, " "), err
}

func meanOf(t *testing.T, models ...[]File) (File, error) {
	t.Helper()
	result, _, err := write(t, Options{Safetensors: true}, models...)
	return result, err
}

// contents returns the type, shape and bytes of each tensor of a safetensors file.
func contents(t *testing.T, file File) map[string]string {
	t.Helper()
	header, err := safetensors.Read(file.Data)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for _, tensor := range header.Tensors {
		data, _ := io.ReadAll(io.NewSectionReader(file.Data, header.End+tensor.Offsets[0], tensor.Size()))
		all[tensor.Name] = fmt.Sprint(tensor.Dtype, tensor.Shape) + string(data)
	}
	return all
}

func TestTheMeanIsTheExactOneRoundedOnce(t *testing.T) {
	want := contents(t, fixtures(t, "mean")[0])
	for _, best := range [][]string{{"model0"}, {"model0-00001-of-00002", "model0-00002-of-00002"}} {
		mean, err := meanOf(t, fixtures(t, best...), fixtures(t, "model1"), fixtures(t, "model2"))
		if err != nil {
			t.Fatal(err)
		}
		got := contents(t, mean)
		for name := range want {
			if got[name] != want[name] || len(got) != len(want) {
				t.Errorf("from %v: %s differs", best, name)
			}
		}
	}
}

func TestATensorLongerThanAChunk(t *testing.T) {
	of := func(bits uint16) []File {
		return []File{shard("m", synth.Safetensors("BF16", 2, bytes.Repeat(binary.LittleEndian.AppendUint16(nil, bits), chunkSize+3)))}
	}
	const one, two, three = 0x3f80, 0x4000, 0x4040
	mean, err := meanOf(t, of(one), of(three))
	if err != nil || contents(t, mean)["weight"] != contents(t, of(two)[0])["weight"] {
		t.Errorf("the mean of 1 and 3 is not 2 throughout; error %v", err)
	}
}

func TestModelsThatDoNotFitAreRefused(t *testing.T) {
	good := synth.Safetensors("F32", 4, make([]byte, 8))
	for want, other := range map[string][]byte{
		"shapes [2] and [3]":    synth.Safetensors("F32", 4, make([]byte, 12)),
		"types F32 and F16":     synth.Safetensors("F16", 2, make([]byte, 4)),
		"only one has":          bytes.Replace(good, []byte("weight"), []byte("height"), 1),
		"cut off":               good[:len(good)-1],
		"neither a safetensors": []byte("\x89HDF and so on"),
	} {
		if _, err := meanOf(t, []File{shard("a", good)}, []File{shard("b", other)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEightBitFloatsAreConvertedButNotAveraged(t *testing.T) {
	model := []File{shard("a", synth.Safetensors("F8_E4M3", 1, []byte{1, 2}))}
	if _, err := meanOf(t, model, model); err == nil || !strings.Contains(err.Error(), "F8_E4M3, which cannot") {
		t.Errorf("got %v", err)
	}
	if copied, err := meanOf(t, model); err != nil || contents(t, copied)["weight"] != contents(t, model[0])["weight"] {
		t.Errorf("the tensor was not copied; error %v", err)
	}
}

func FuzzHeader(f *testing.F) {
	f.Add(`{"a":{"dtype":"F16","shape":[2,2],"data_offsets":[0,8]},"__metadata__":{"format":"pt"}}`)
	f.Add(`{"a":{"dtype":"F64","shape":[4294967296,4294967296],"data_offsets":[0,0]}}`)
	f.Fuzz(func(t *testing.T, header string) {
		file := slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), bytes.Repeat([]byte{1}, 64))
		model := []File{shard("a", file)}
		if mean, err := meanOf(t, model, model); err == nil {
			got := contents(t, mean)
			for name, want := range contents(t, model[0]) {
				if got[name] != want {
					t.Errorf("the mean of %s with itself differs from it", name)
				}
			}
		}
	})
}
