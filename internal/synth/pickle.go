package synth

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
)

// Dict is a Python dictionary: keys and values in turn. A value is nil, a bool, an int, a float64, a string,
// a []float64, a []any, a Dict, a Tuple, a Call or a *View.
type Dict []any

// Tuple is a Python tuple.
type Tuple []any

// Call is an instance of a class, which is given State if that is not nil.
type Call struct {
	Module, Name string
	Args         Tuple
	State        any
}

// pickler writes protocol 2, and remembers every value and repeats no text, as Python does.
type pickler struct {
	out      []byte
	memo     map[string]int
	count    int
	storages []*Storage
	keys     map[*Storage]string
}

// Pickle returns what pickle.dump writes for a value without tensors.
func Pickle(value any) []byte { return newPickler(value).out }

func newPickler(value any) *pickler {
	p := &pickler{out: []byte("\x80\x02"), memo: map[string]int{}, keys: map[*Storage]string{}}
	p.value(value)
	p.write(".")
	return p
}

func (p *pickler) write(code string) { p.out = append(p.out, code...) }

// indexed writes the short or the long form of an opcode.
func (p *pickler) indexed(short, long byte, index int) {
	if index >= 0 && index <= math.MaxUint8 {
		p.out = append(p.out, short, byte(index))
	} else {
		p.out = binary.LittleEndian.AppendUint32(append(p.out, long), uint32(index))
	}
}

func (p *pickler) remember(code string) {
	p.write(code)
	p.indexed('q', 'r', p.count)
	p.count++
}

func (p *pickler) once(code string) {
	if index, seen := p.memo[code]; seen {
		p.indexed('h', 'j', index)
		return
	}
	p.memo[code] = p.count
	p.remember(code)
}

func (p *pickler) class(module, name string) { p.once("c" + module + "\n" + name + "\n") }

func (p *pickler) marked(items []any) {
	p.write("(")
	for _, item := range items {
		p.value(item)
	}
}

func (p *pickler) value(value any) {
	switch v := value.(type) {
	case nil:
		p.write("N")
	case bool:
		if v {
			p.write("\x88")
		} else {
			p.write("\x89")
		}
	case int:
		p.indexed('K', 'J', v)
	case float64:
		p.out = binary.BigEndian.AppendUint64(append(p.out, 'G'), math.Float64bits(v))
	case string:
		p.once(string(binary.LittleEndian.AppendUint32([]byte("X"), uint32(len(v)))) + v)
	case []float64:
		p.value(anyOf(v))
	case []any:
		p.remember("]")
		p.marked(v)
		p.write("e")
	case Dict:
		p.remember("}")
		p.marked(v)
		p.write("u")
	case Tuple:
		p.marked(v)
		p.remember("t")
	case Call:
		p.class(v.Module, v.Name)
		p.value(v.Args)
		if p.remember("R"); v.State != nil {
			p.value(v.State)
			p.write("b")
		}
	case *View:
		p.value(Call{Module: "torch._utils", Name: "_rebuild_tensor_v2", Args: Tuple{
			v.Storage, v.Offset, Tuple(anyOf(v.Shape)), Tuple(anyOf(v.Strides)), false, Call{Module: "collections", Name: "OrderedDict"},
		}})
	case *Storage:
		p.storage(v)
	default:
		panic(fmt.Sprintf("synth: cannot pickle a %T", value))
	}
}

func (p *pickler) storage(s *Storage) {
	if _, seen := p.keys[s]; !seen {
		p.keys[s], p.storages = strconv.Itoa(len(p.storages)), append(p.storages, s)
	}
	p.marked([]any{"storage"})
	p.class("torch", s.Class)
	for _, item := range []any{p.keys[s], "cpu", len(s.Data) / s.Width} {
		p.value(item)
	}
	p.remember("t")
	p.write("Q")
}

func anyOf[T any](items []T) []any {
	boxed := make([]any, len(items))
	for i, item := range items {
		boxed[i] = item
	}
	return boxed
}
