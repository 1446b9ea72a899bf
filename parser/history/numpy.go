package history

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/internal/pickle"
	"github.com/podium-ml/podium/parser/internal/text"
)

var errTooLarge = errors.New("it is larger than 16 MiB, the limit for a pickled or NumPy history")

var arrayHeader = lazy.Regexp(`'descr': '[<|]([fiuO])(\d*)'.*'fortran_order': False.*'shape': \((\d*)(?:, (\d+))?,?\)`)

// decodeArray reads a .npy file of up to two dimensions.
func decodeArray(data string) (any, error) {
	const magic, lengthAt, headerAt = "\x93NUMPY\x01", 8, 10
	if !strings.HasPrefix(data, magic) || len(data) < headerAt {
		return nil, nil
	}
	end := min(headerAt+int(binary.LittleEndian.Uint16([]byte(data[lengthAt:headerAt]))), len(data))
	header := arrayHeader().FindStringSubmatch(data[:end])
	switch {
	case header == nil:
		return nil, nil
	case header[1] == "O":
		return decodePickle(data[end:])
	}
	width, _ := strconv.Atoi(header[2])
	values, ok := pickle.Dtype(strings.ToUpper(header[1]) + strconv.Itoa(8*width)).Numbers([]byte(data[end:]))
	columns, _ := strconv.Atoi(header[4])
	switch {
	case !ok || len(values) == 0:
		return nil, nil
	case header[3] == "":
		return values[0], nil
	case columns <= 1:
		return numbers{values: values}, nil
	}
	var table list
	for ; len(values) >= columns; values = values[columns:] {
		table = append(table, numbers{values: values[:columns]})
	}
	return table, nil
}

// decodeZip reads a .npz file, or the pickle that torch.save puts in a zip.
func decodeZip(name string, file *io.SectionReader) (any, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, err
	}
	var keys []string
	for _, member := range archive.File {
		keys = append(keys, member.Name)
	}
	if !text.NamedAsLog(name) && !scoreKey().MatchString(strings.Join(keys, " ")) {
		return nil, nil
	}
	var arrays dict
	left := int64(maxBinary)
	for _, member := range archive.File {
		key, isArray := strings.CutSuffix(member.Name, ".npy")
		if !isArray && path.Base(member.Name) != "data.pkl" {
			continue
		}
		data, err := readMember(member, left)
		if left -= int64(len(data)); err != nil {
			return nil, err
		}
		if !isArray {
			return decodePickle(data)
		}
		value, err := decodeArray(data)
		if err != nil {
			return nil, err
		}
		arrays = append(arrays, entry{key, value})
	}
	return withMeanRewards(arrays), nil
}

func readMember(member *zip.File, limit int64) (string, error) {
	if member.UncompressedSize64 > uint64(limit) {
		return "", errTooLarge
	}
	reader, err := member.Open()
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(reader)
	return string(data), errors.Join(err, reader.Close())
}

// evaluationTags are what Stable-Baselines3 logs the means of the arrays in its evaluations.npz as.
var evaluationTags = map[string]string{"results": "eval/mean_reward", "ep_lengths": "eval/mean_ep_length", "successes": "eval/success_rate"}

// withMeanRewards replaces the episodes of each of Stable-Baselines3's evaluations by their mean.
func withMeanRewards(arrays dict) dict {
	for i, e := range arrays {
		tag := evaluationTags[e.key]
		if tag == "" || arrays.get("timesteps") == nil {
			continue
		}
		arrays[i].key = tag
		evaluations, _ := e.value.(list)
		if means, ok := meansIn(evaluations); ok {
			arrays[i].value = means.numbers
		}
	}
	return arrays
}
