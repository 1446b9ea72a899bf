package tune

import "slices"

// shortenJumps turns each jump into a direct branch.
//
// So that a goroutine can resume in mid-function, Go lays a function out as stretches of code behind a table:
//
//	loop  block block …  (local.get 0) br_table end  stretch 0 end  stretch 1 end  …  last stretch end
//
// Every jump, even that of an if, puts its label in local 0 and goes back through the table. Here the stretches
// keep their order, but a jump forward leaves a block, and a jump back continues a loop of its own. The label is
// looked at only where a goroutine resumes, or a loop is entered in the middle.
func shortenJumps(code []instruction) []instruction {
	f, ok := takeApart(code)
	if !ok {
		return code
	}
	w := writer{function: f, out: slices.Clone(f.before)}
	w.region(region{last: len(f.stretches) - 1})
	return append(w.out, f.after...)
}
