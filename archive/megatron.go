package archive

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/podium-ml/podium/engine"
)

// megatronTracker names the iteration that Megatron-LM loads from a folder. Without it, Megatron starts from random weights.
const megatronTracker = "latest_checkpointed_iteration.txt"

// aimTracker makes Megatron's tracker name the best checkpoint that is handed over beside it. The run's own names its latest.
func (b *Bundle) aimTracker(r *engine.Result, it *item) {
	if path.Base(it.file.Path) != megatronTracker {
		return
	}
	for _, e := range r.Chosen() {
		if e.Checkpoint == nil {
			continue
		}
		digits, beside := strings.CutPrefix(e.Checkpoint.Path, path.Join(path.Dir(it.file.Path), "iter_"))
		if iteration, err := strconv.Atoi(digits); beside && err == nil {
			it.file = substitute(it.file, []byte(strconv.Itoa(iteration)))
			b.Remarks = append(b.Remarks, fmt.Sprintf("%s is written anew, so that Megatron-LM loads iteration %d, the best.", it.file.Path, iteration))
			return
		}
	}
}
