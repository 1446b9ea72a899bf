// Package pickle reads Python's pickles, of protocols 0 to 5, into inert data. It calls nothing that a pickle names,
// and takes time and memory in proportion to the bytes that it is given, whatever lengths they claim.
// The libraries for this either lack the BUILD opcode, which every NumPy scalar needs, or believe those lengths.
//
// Decoding never recurses. A pickle may hold one value many times over, or within itself, so a caller that walks
// down must limit its depth and its work. Values are comparable, and equal when they are the same Python object.
package pickle

import (
	"iter"
)

// Kind is the type of a value.
type Kind uint8

// The kinds.
const (
	None Kind = iota
	Bool
	Int
	// Float also stands in for an integer of more than 64 bits.
	Float
	Text
	Bytes
	// List is also a tuple, a set, or an instance of a class that is filled as they are.
	List
	// Dict is also an instance of a class that is filled as a dictionary is, such as OrderedDict.
	Dict
	// Class is a class or function that the pickle names.
	Class
	// Object is a call of a Class, which was recorded and not made.
	Object
	// Persistent refers to something outside the pickle. Its Args are its id.
	Persistent
)

// document holds the values of one pickle. They refer to each other by index, which spares the garbage collector.
type document struct {
	nodes []node
	// links holds the children of all nodes.
	links []ref
	texts []string
}

// ref is an index into the nodes. The first node is None.
type ref uint32

type node struct {
	kind Kind
	// size counts the children, and room the links that are set aside for them.
	size, room uint32
	// bits is a number, an index into the texts, or the first link.
	bits uint64
}

// The children of an Object.
const (
	classChild = iota
	argsChild
	stateChild
)

func (d *document) children(r ref) []ref {
	if n := &d.nodes[r]; n.size > 0 {
		return d.links[n.bits:][:n.size]
	}
	return nil
}

// Value is a Python value. The zero value is None, which every method returns for what is absent.
type Value struct {
	doc *document
	ref ref
}

// Kind returns the type of v.
func (v Value) Kind() Kind {
	if v.ref == 0 {
		return None
	}
	return v.doc.nodes[v.ref].kind
}

func (v Value) bits() uint64 { return v.doc.nodes[v.ref].bits }

// child returns a child of v, if v is of the given kind and has that many.
func (v Value) child(kind Kind, i int) Value {
	if v.Kind() != kind || uint(i) >= uint(v.doc.nodes[v.ref].size) {
		return Value{}
	}
	return Value{v.doc, v.doc.links[v.bits()+uint64(i)]}
}

// IsTrue reports whether v is True.
func (v Value) IsTrue() bool { return v.Kind() == Bool && v.bits() == 1 }

// Int returns v if it is a Python integer.
func (v Value) Int() (int64, bool) {
	if v.Kind() != Int {
		return 0, false
	}
	return int64(v.bits()), true
}

// Text returns v if it is a string. The result shares memory with the pickle.
func (v Value) Text() (string, bool) {
	if v.Kind() != Text {
		return "", false
	}
	return v.doc.texts[v.bits()], true
}

// Len counts the items of a List or the pairs of a Dict.
func (v Value) Len() int {
	switch v.Kind() {
	case List:
		return int(v.doc.nodes[v.ref].size)
	case Dict:
		return int(v.doc.nodes[v.ref].size / 2)
	}
	return 0
}

// Index returns an item of a List.
func (v Value) Index(i int) Value { return v.child(List, i) }

// Items yields the items of a List.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i := 0; v.Kind() == List && i < v.Len(); i++ {
			if !yield(i, v.Index(i)) {
				return
			}
		}
	}
}

// Class returns the module and name of a Class, or of the one that an Object calls.
func (v Value) Class() (module, name string) {
	if v.Kind() == Object {
		v = v.child(Object, classChild)
	}
	module, _ = v.child(Class, 0).Text()
	name, _ = v.child(Class, 1).Text()
	return module, name
}

// Args returns the arguments of an Object, as a List, or the id of a Persistent.
func (v Value) Args() Value {
	if v.Kind() == Persistent {
		return v.child(Persistent, 0)
	}
	return v.child(Object, argsChild)
}

// State returns what an Object would be set to: usually a Dict of its attributes.
func (v Value) State() Value { return v.child(Object, stateChild) }

// Persistents yields every Persistent of the pickle that v is part of.
func (v Value) Persistents() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for r := 0; v.doc != nil && r < len(v.doc.nodes); r++ {
			if v.doc.nodes[r].kind == Persistent && !yield(Value{v.doc, ref(r)}) {
				return
			}
		}
	}
}

// bytes returns a copy of a byte string of at most limit bytes. Python 2 writes one as text,
// and Python 3, below protocol 3, as a call that encodes text in Latin-1.
func (v Value) bytes(limit int64) ([]byte, bool) {
	if kind := v.Kind(); kind == Bytes || kind == Text {
		raw := v.doc.texts[v.bits()]
		if int64(len(raw)) > limit {
			return nil, false
		}
		return []byte(raw), true
	}
	text, isText := v.Args().Index(0).Text()
	if module, _ := v.Class(); module != "_codecs" || !isText || int64(len(text)) > 2*limit {
		return nil, false
	}
	data := make([]byte, 0, len(text))
	for _, char := range text {
		data = append(data, byte(char))
	}
	return data, int64(len(data)) <= limit
}
