package training

import (
	"cmp"
	"strings"
)

// FalseFirst orders booleans.
func FalseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// NaturalCompare orders text as people do: version_2 comes before version_10.
func NaturalCompare(a, b string) int {
	shared := 0
	for shared < len(a) && shared < len(b) && a[shared] == b[shared] {
		shared++
	}
	digitsA, digitsB := shared, shared
	for digitAt(a, digitsA) {
		digitsA++
	}
	for digitAt(b, digitsB) {
		digitsB++
	}
	inNumber := digitAt(a, shared-1) || digitsA > shared && digitsB > shared
	if fraction := strings.HasSuffix(strings.TrimRight(a[:shared], "0123456789"), "0."); inNumber && !fraction && digitsA != digitsB {
		return cmp.Compare(digitsA, digitsB)
	}
	return strings.Compare(a, b)
}

func digitAt(text string, i int) bool {
	return i >= 0 && i < len(text) && text[i] >= '0' && text[i] <= '9'
}
