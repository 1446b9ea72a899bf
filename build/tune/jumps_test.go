package tune

import (
	"fmt"
	"reflect"
	"runtime"
	"testing"
)

func TestJumpsBecomeBranchesAndLoops(t *testing.T) {
	op := newInstruction
	block, loop, end, label := op(opBlock, noResult), op(opLoop, noResult), op(opEnd), op(opLocalGet, 0)
	// The first stretch has two labels. It may jump to the last stretch, and the one between jumps to itself.
	got := shortenJumps([]instruction{
		loop, block, block, block, label, op(opBrTable, 3, 0, 0, 1, 2), end,
		op(opIf, noResult), constant(3), op(opLocalSet, 0), op(opBr, 3), end, end,
		constant(2), op(opLocalSet, 0), op(opBr, 1), end,
		end, end,
	})
	want := []instruction{
		block, op(opBrIf, 0),
		loop, op(opBr, 0), end, end,
		end,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
	}
}

func TestOnlyACallThatReturnsIsResumedAfter(t *testing.T) {
	op := newInstruction
	block, end, label, store, call := op(opBlock, noResult), op(opEnd), op(opLocalGet, 0), op(opI64Store, 3, 0), op(opCall, 7)
	// The first call returns, and the second panics.
	got := shortenJumps([]instruction{
		op(opLoop, noResult), block, block, block, label, op(opBrTable, 3, 0, 0, 1, 2), end,
		store, store, call, op(opBrIf, 3), end,
		store, store, call, op(opBrIf, 2), end,
		op(opUnreachable), end, end,
	})
	want := []instruction{
		block, block, label, constant(2), op(opI32Below), op(opBrIf, 0), op(opBr, 1), end,
		store, store, call, op(opBrIf, 1), end,
		store, store, call, op(opBrIf, 0),
		op(opUnreachable), end,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
	}
}

func TestALabelIsNotTakenForANegativeNumber(t *testing.T) {
	if got := fmt.Sprintf("%x %x", constant(63), constant(64)); got != "413f 41c000" {
		t.Errorf("got %s", got)
	}
}

func TestUnknownOpcodeIsRefused(t *testing.T) {
	if _, err := decode([]byte{0xfd, 0x00}); err == nil {
		t.Error("a SIMD instruction was passed over")
	}
}

// Under WebAssembly this test is itself tuned, and takes each way back into the middle of a function.
func TestFunctionsResumeWhereTheyStopped(t *testing.T) {
	var descend func(depth int) (sum int)
	descend = func(depth int) (sum int) {
		for range 2 {
			defer func() {
				if recover() != nil {
					sum += 1000
				}
			}()
		}
		if depth%100 == 0 {
			runtime.Gosched()
		}
		if depth > 0 {
			sum = descend(depth-1) + depth%2
		}
		return sum + []int{0}[min(1, depth%1000/999)]
	}
	results := make(chan string)
	go func() { results <- fmt.Sprint(descend(5000)) }()
	if got := <-results; got != "7500" {
		t.Errorf("got %s, want 7500", got)
	}
}

func TestNestedLoopsResumeInTheirMiddle(t *testing.T) {
	numbers, sum := make(chan int), 0
	go func() {
		for i := range 1000 {
			numbers <- i
		}
	}()
rows:
	for row := 0; ; row++ {
		for column := 0; ; column++ {
			switch n := <-numbers; {
			case n == 999:
				break rows
			case column == 9:
				continue rows
			case n%2 == 0:
				sum += row
			}
		}
	}
	if sum != 5*4950 {
		t.Errorf("got %d", sum)
	}
}
