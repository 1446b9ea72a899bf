package printed

import (
	"github.com/podium-ml/podium/metric"
)

// pairTuples rewrites "acc, mIoU: (0.9, 0.7)" as "acc: 0.9; mIoU: 0.7;". Each number keeps its slot.
func (t tokens) pairTuples() tokens {
	for colon := range t {
		count := t.tupleAfter(colon)
		first := colon - 2*count + 1
		if count < 2 || !t.areTupleNames(first, colon) {
			continue
		}
		var paired tokens
		for i := range count {
			paired = append(paired, t[first+2*i], t[colon], t[colon+2+2*i], token{is: punctuation, text: ";"})
		}
		// Both forms have four tokens a number, and the tuple one more.
		t[colon+2*count+1] = paired[len(paired)-1]
		copy(t[first:], paired)
	}
	return t
}

// tupleAfter returns how many numbers stand in round brackets after a colon, or 0.
func (t tokens) tupleAfter(colon int) (count int) {
	if !t[colon].isOneOf(":=") || t.at(colon+1).text != "(" {
		return 0
	}
	for i := colon + 2; t.at(i).isNumber(); i += 2 {
		if count++; t.at(i+1).text == ")" {
			return count
		} else if t.at(i+1).text != "," {
			break
		}
	}
	return 0
}

// areTupleNames reports whether the tokens from first up to end are words between commas.
func (t tokens) areTupleNames(first, end int) bool {
	for i := first; i < end; i += 2 {
		if t.at(i).is != word || metric.IsSplitWord(t[i].lower) || i > first && t[i-1].text != "," {
			return false
		}
	}
	return true
}
