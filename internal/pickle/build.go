package pickle

import (
	"math"
	"slices"
)

func (d *document) add(n node) ref {
	d.nodes = append(d.nodes, n)
	return ref(len(d.nodes) - 1)
}

func (d *document) scalar(kind Kind, bits uint64) ref { return d.add(node{kind: kind, bits: bits}) }

func (d *document) text(kind Kind, text string) ref {
	d.texts = append(d.texts, text)
	return d.scalar(kind, uint64(len(d.texts)-1))
}

func (d *document) parent(kind Kind, children ...ref) ref {
	n := node{kind: kind, size: uint32(len(children)), room: uint32(len(children)), bits: uint64(len(d.links))}
	d.links = append(d.links, children...)
	return d.add(n)
}

// long reads an integer in little-endian two's complement.
func (d *document) long(digits string) ref {
	var whole int64
	var rough float64
	for i := len(digits) - 1; i >= 0; i-- {
		digit := int64(digits[i])
		if i == len(digits)-1 {
			digit = int64(int8(digit))
		}
		whole, rough = whole<<8+digit, rough*256+float64(digit)
	}
	if len(digits) > 8 {
		return d.scalar(Float, math.Float64bits(rough))
	}
	return d.scalar(Int, uint64(whole))
}

func (d *Decoder) global() ref {
	module := d.text(Text, d.line())
	return d.parent(Class, module, d.text(Text, d.line()))
}

// call records a call. The standard dictionaries are dictionaries at once, since an empty one is never filled.
func (d *Decoder) call(class, args ref) ref {
	if module, name := (Value{&d.document, class}).Class(); module != "collections" || name != "OrderedDict" && name != "defaultdict" {
		return d.parent(Object, class, args, 0)
	}
	// Python 2 passes an OrderedDict its pairs. They are moved, so that a list passed many times is not copied as often.
	var items []ref
	if pairs := (Value{&d.document, args}).Index(0); pairs.Kind() == List {
		for _, pair := range pairs.Items() {
			items = append(items, pair.Index(0).ref, pair.Index(1).ref)
		}
		d.nodes[pairs.ref].size = 0
	}
	return d.parent(Dict, items...)
}

// extend adds items to the value on top of the stack. An object that is filled like a list or a dictionary becomes one.
func (d *Decoder) extend(kind Kind, items []ref) {
	target := d.top()
	n := &d.nodes[target]
	if n.kind == Object {
		*n = node{kind: kind}
	}
	if n.kind != kind {
		d.fail(ErrMalformed)
		return
	}
	size := n.size + uint32(len(items))
	if size > n.room {
		old, start := d.children(target), len(d.links)
		n.bits, n.room = uint64(start), max(size, 2*n.room)
		d.links = slices.Grow(d.links, int(n.room))[:start+int(n.room)]
		copy(d.links[start:], old)
	}
	copy(d.links[n.bits+uint64(n.size):], items)
	n.size = size
}
