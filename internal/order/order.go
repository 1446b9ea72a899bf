// Package order sorts with one copy of the algorithm.
// The slices package compiles a copy for each element type, for which the page has no room.
package order

import (
	"cmp"
	"slices"
	"sort"
)

// Stable sorts items by compare, keeping equal ones in their order.
func Stable[T any](items []T, compare func(a, b T) int) {
	arrange(items, sortedPlaces(len(items), func(i, j int) int { return compare(items[i], items[j]) }))
}

// StableLarge is Stable for items that are dear to copy.
func StableLarge[T any](items []T, compare func(a, b *T) int) {
	arrange(items, sortedPlaces(len(items), func(i, j int) int { return compare(&items[i], &items[j]) }))
}

func arrange[T any](items []T, places []int) {
	unsorted := slices.Clone(items)
	for i, place := range places {
		items[i] = unsorted[place]
	}
}

func sortedPlaces(count int, compare func(i, j int) int) []int {
	places := make([]int, count)
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(i, j int) int { return cmp.Or(compare(i, j), i-j) })
	return places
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
