package tune

import (
	"fmt"
	"reflect"
	"runtime"
	"testing"
)

func TestForwardJumpsBecomeBranchesAndBackwardOnesStay(t *testing.T) {
	const empty = 0x40
	op := newInstruction
	jump := func(pc, depth int) []instruction {
		return []instruction{op(opI32Const, pc), op(opLocalSet, 0), op(opBr, depth)}
	}
	function := func(table []int, first, second []instruction) []instruction {
		code := []instruction{op(opLoop, empty), op(opBlock, empty), op(opBlock, empty), op(opBlock, empty), op(opBlock, empty)}
		code = append(code, op(opLocalGet, 0), op(opBrTable, table...), op(opEnd))
		code = append(append(code, first...), op(opEnd))
		code = append(append(code, second...), op(opEnd))
		code = append(append(code, jump(2, 1)...), op(opEnd))
		return append(code, op(opEnd), op(opEnd))
	}
	// Two places share the first stretch, so place 3 is stretch 2.
	conditional := append(append([]instruction{op(opIf, empty)}, jump(3, 4)...), op(opEnd))
	got := shortenJumps(function([]int{4, 0, 0, 1, 2, 3}, conditional, jump(4, 2)))
	want := function([]int{4, 0, 0, 1, 0, 0}, []instruction{op(opBrIf, 1)}, []instruction{op(opBr, 1)})
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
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
