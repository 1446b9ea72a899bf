package pickle

import (
	"strings"
)

func (d *Decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *Decoder) take(n uint64) string {
	rest := d.data[d.at:]
	if n > uint64(len(rest)) {
		d.fail(ErrCut)
		return ""
	}
	d.at += int(n)
	return rest[:n]
}

func (d *Decoder) line() string {
	line, _, _ := strings.Cut(d.data[d.at:], "\n")
	d.take(uint64(len(line) + 1))
	return line
}

func (d *Decoder) push(r ref) { d.stack = append(d.stack, r) }

func (d *Decoder) top() ref {
	if len(d.stack) == 0 {
		d.fail(ErrMalformed)
		return 0
	}
	return d.stack[len(d.stack)-1]
}

func (d *Decoder) pop() ref {
	top := d.top()
	d.stack = d.stack[:max(len(d.stack)-1, 0)]
	return top
}

// popMany returns a part of the stack, which the next push overwrites.
func (d *Decoder) popMany(n int) (popped []ref) {
	if n < 0 || n > len(d.stack) {
		d.fail(ErrMalformed)
		return nil
	}
	d.stack, popped = d.stack[:len(d.stack)-n], d.stack[len(d.stack)-n:]
	return popped
}

func (d *Decoder) popToMark() []ref {
	if len(d.marks) == 0 {
		d.fail(ErrMalformed)
		return nil
	}
	height := d.marks[len(d.marks)-1]
	d.marks = d.marks[:len(d.marks)-1]
	return d.popMany(len(d.stack) - height)
}

func (d *Decoder) remember(index uint64) {
	// Writers number what they remember in order, so an index never runs far ahead of the values.
	if index > uint64(len(d.nodes)) {
		d.fail(ErrMalformed)
		return
	}
	for uint64(len(d.memo)) <= index {
		d.memo = append(d.memo, 0)
	}
	d.memo[index] = d.top()
}

func (d *Decoder) recall(index uint64) {
	if index >= uint64(len(d.memo)) {
		d.fail(ErrMalformed)
		return
	}
	d.push(d.memo[index])
}
