// Package order sorts with one copy of the algorithm.
// The slices package compiles a copy for each element type, which costs the page some 70 kB.
package order

import (
	"sort"
)

// Stable sorts items by compare, keeping equal ones in their order.
func Stable[T any](items []T, compare func(a, b T) int) {
	sort.SliceStable(items, func(i, j int) bool { return compare(items[i], items[j]) < 0 })
}

// Keys returns a map's keys, sorted.
func Keys[V any](m map[string]V) []string {
	keys := make([]string, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	sort.Strings(keys)
	return keys
}
