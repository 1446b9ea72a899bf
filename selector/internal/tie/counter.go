package tie

import (
	"slices"

	"github.com/podium-ml/podium/selector/internal/inside"
)

// Counter is the number that a hypothesis goes by. From 0 up, it is that number of the name.
type Counter int

// The counters that are not in the name.
const (
	StoredStep Counter = -1 - iota
	StoredEpoch
	NoCounter
)

// of returns a checkpoint's counter.
func (counter Counter) of(a *inside.Account) (int64, bool) {
	switch {
	case counter >= 0:
		return a.Name.Numbers[counter].Whole, true
	case counter == StoredStep && a.Step != nil:
		return *a.Step, true
	case counter == StoredEpoch && a.Epoch != nil:
		return *a.Epoch, true
	}
	return 0, false
}

// numbering sums up a counter over a family.
type numbering struct {
	count     int
	low, high int64
	// gap is the largest number that divides all their differences, or 0.
	gap int64
	// regular says that they are evenly spaced; complete, that they are so from the start.
	regular, complete bool
}

func numberingOf(accounts []*inside.Account, counter Counter) numbering {
	numbers := make([]int64, 0, len(accounts))
	for _, a := range accounts {
		if number, ok := counter.of(a); ok {
			numbers = append(numbers, number)
		}
	}
	return numberingOfSteps(numbers)
}

func numberingOfSteps(numbers []int64) numbering {
	numbers = slices.Clone(numbers)
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	if len(numbers) == 0 {
		return numbering{}
	}
	n := numbering{count: len(numbers), low: numbers[0], high: numbers[len(numbers)-1]}
	for _, number := range numbers {
		n.gap = gcd(n.gap, number-n.low)
	}
	n.regular = n.count > 1 && (n.high-n.low)/n.gap == int64(n.count-1)
	n.complete = n.regular && n.low <= n.gap
	return n
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func abs(n int64) int64 { return max(n, -n) }
