package pickle_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/pickle"
)

// written returns one dictionary as Python 3.12 pickles it in each protocol.
func written(t testing.TB) (pickles []string) {
	t.Helper()
	for protocol := range 6 {
		data, err := os.ReadFile(fmt.Sprintf("testdata/protocol%d.pickle", protocol))
		if err != nil {
			t.Fatal(err)
		}
		pickles = append(pickles, string(data))
	}
	return pickles
}

func show(v pickle.Value, depth int) string {
	if number, ok := v.Number(); ok {
		return fmt.Sprint(number)
	}
	if numbers, ok := v.Array(10); ok {
		return fmt.Sprint(numbers)
	}
	if text, ok := v.Text(); ok {
		return fmt.Sprintf("%q", text)
	}
	if v.Kind() <= pickle.Bool {
		return map[pickle.Kind]string{pickle.None: "None", pickle.Bool: fmt.Sprint(v.IsTrue())}[v.Kind()]
	}
	var parts []string
	if depth > 0 {
		for key, item := range v.Fields() {
			parts = append(parts, key+"="+show(item, depth-1))
		}
		for _, item := range v.Items() {
			parts = append(parts, show(item, depth-1))
		}
		if state := v.State(); state.Kind() == pickle.Dict {
			parts = append(parts, show(state, depth-1))
		}
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestEveryProtocolGivesTheSameData(t *testing.T) {
	const want = `(text="é€\n\\" big=1.099511627776e+12 negative=-3 huge=1.2089258196146292e+24 flag=true none=None ` +
		`pair=((1.5 2) (1.5 2)) by_epoch=(1=0.5) scalar=0.25 big_endian=[1 2] array=[0.5 +Inf] matrix=() tensor=0.75 args=((lr=0.125)) counts=())`
	var decoder pickle.Decoder
	for protocol, data := range written(t) {
		v, rest, err := decoder.Decode(data + "more")
		if got := show(v, 5); got != want || rest != "more" || err != nil {
			t.Errorf("protocol %d: got %s, %q, %v", protocol, got, rest, err)
		}
		if pair := v.Field("pair"); pair.Index(0) != pair.Index(1) {
			t.Errorf("protocol %d: one list became two", protocol)
		}
	}
}

func TestEveryPrefixIsCut(t *testing.T) {
	for protocol, data := range written(t) {
		for end := range len(data) {
			if _, _, err := pickle.Decode(data[:end]); !errors.Is(err, pickle.ErrCut) {
				t.Fatalf("protocol %d, %d bytes: got %v", protocol, end, err)
			}
		}
	}
}

func TestWhatPython2Wrote(t *testing.T) {
	for data, want := range map[string]string{
		"(dp1\nS'it\\'s'\np2\nL12L\ns.":                                      `(it's=12)`,
		"\x80\x02ccollections\nOrderedDict\n]](U\x01aK\x01ea\x85R.":          `(a=1)`,
		"(i__main__\nHistory\n(dS'loss'\nF0.5\nsb.":                          `((loss=0.5))`,
		"\x80\x02cnumpy\nscalar\ncnumpy\ndtype\nU\x02i1\x85RU\x01\xff\x86R.": `-1`,
	} {
		if v, _, err := pickle.Decode(data); show(v, 5) != want || err != nil {
			t.Errorf("%q: got %s, %v", data, show(v, 5), err)
		}
	}
}

func TestBadPicklesAreRefused(t *testing.T) {
	for data, want := range map[string]error{
		"\x80\x04\x8e\xff\xff\xff\xff\xff\xff\xff\x7f.": pickle.ErrCut,
		"Nr\xff\xff\xff\x7f.":                           pickle.ErrMalformed,
		"h\x00.":                                        pickle.ErrMalformed,
		"K\x01K\x02a.":                                  pickle.ErrMalformed,
		"N(0(00t.":                                      pickle.ErrMalformed,
		"\xff":                                          pickle.ErrMalformed,
		strings.Repeat("N", 5<<20) + ".":                pickle.ErrTooLarge,
	} {
		if _, _, err := pickle.Decode(data); !errors.Is(err, want) {
			t.Errorf("%.20q: got %v, want %v", data, err, want)
		}
	}
}

func TestAListMayHoldItself(t *testing.T) {
	if v, _, err := pickle.Decode("]2a."); err != nil || v.Index(0) != v {
		t.Errorf("got %s, %v", show(v, 3), err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range written(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		v, rest, err := pickle.Decode(data)
		if err == nil && (!strings.HasSuffix(data, rest) || len(rest) == len(data)) {
			t.Errorf("%q is left of %q", rest, data)
		}
		for _, item := range v.Fields() {
			if numbers, _ := item.Array(math.MaxInt16); len(numbers) > len(data) {
				t.Errorf("%d numbers came from %d bytes", len(numbers), len(data))
			}
			show(item, 1)
		}
	})
}
