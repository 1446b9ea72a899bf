package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/selector/internal/trainer"
)

// Role is what a family's checkpoints are for, going by their names.
type Role int

// The roles.
const (
	// Competing takes a rank.
	Competing Role = iota
	// Placeholder has a number that stands for the start, or for the newest save.
	Placeholder
	// State serves only to resume.
	State
	// Foreign was there before the training: pretrained weights, or the files of an older run.
	Foreign
	// Handover is Podium's own output, which only its contents show.
	Handover
)

var (
	placeholders = trainer.Gather(func(t *trainer.Trainer) []string { return t.Placeholders })

	stateWords = metric.SetOf("optimizer optimizers optimiser optim optims opt scheduler scaler rng")
	// sideWords name resume state where a model lies beside it, and otherwise the model: an optic disc, a sampler.
	sideWords = metric.SetOf("discriminator disc dis netd d critic sampler replay buffer backup")
	// laggingWord names the slow copy of a network that reinforcement learning trains against, unless it has a source.
	laggingWord, sourceWord = "target", "source"
	// foreignWords name a folder, and startWords a file, of weights that the training did not make.
	foreignWords = metric.SetOf("pretrained pretraineds old older bak backup backups archive archived previous prev")
	startWords   = metric.SetOf("pretrained init initial untrained")
	dataFolders  = metric.SetOf(`data dataset datasets shards cache cached features embeddings latents processed preprocessed raw
		samples predictions preds eval`)
	// arrayExtensions hold data far more often than weights.
	arrayExtensions = metric.SetOf(".npz .tar .tar.gz")
)

// withoutData leaves out the files that their folder or their extension shows to be data, unless a look finds models.
func withoutData(checkpoints []*Checkpoint, areModels Probe) (kept []*Checkpoint, dataSets map[string]int) {
	var suspects []string
	suspected, dataDirs := map[string]bool{}, map[string]bool{}
	for _, c := range checkpoints {
		dir := dirOf(c.Path)
		if _, known := dataDirs[dir]; !known {
			dataDirs[dir] = isDataFolder(dir)
		}
		if c.Folder || !dataDirs[dir] && !arrayExtensions[c.Name.Full[len(c.Name.Stem):]] {
			continue
		}
		words := Words(c.Name.Stem)
		if !saveWords.AnyExact(words) && !countsTraining(words) && !bestWords.AnyExact(words) && !saveWords.AnyExact(Words(path.Base(dir))) {
			suspects, suspected[c.Path] = append(suspects, c.Path), true
		}
	}
	for _, file := range probeAlike(suspects, areModels, path.Dir) {
		delete(suspected, file)
	}
	dataSets = map[string]int{}
	for file := range suspected {
		dataSets[path.Dir(file)]++
	}
	return slices.DeleteFunc(checkpoints, func(c *Checkpoint) bool { return suspected[c.Path] }), dataSets
}

// isDataFolder goes by the last two folders. Further up, "data" is only where a disk is mounted.
func isDataFolder(dir string) bool {
	own, above := Words(path.Base(dir)), Words(path.Base(path.Dir(dir)))
	return len(own) > 0 && dataFolders[own[len(own)-1]] || len(above) == 1 && dataFolders[above[0]] && above[0] != "eval"
}

// settleRoles reads the words in names as hints, which hold only where other checkpoints remain.
func settleRoles(families []*Family, tree Tree, runs map[string]bool) {
	hinted := map[*Family]Role{}
	competingIn, anyCompeting := map[string]bool{}, false
	adapts := slices.ContainsFunc(families, func(f *Family) bool { return strings.Contains(strings.ToLower(f.Members[0].Path), sourceWord) })
	opposed := discriminators(families)
	for _, f := range families {
		role, certain := f.roleByName(tree, runs)
		if opposed[f] {
			role, certain = State, true
		}
		if role == Competing && !adapts && f.Nickname != Best && slices.Contains(Words(f.Model), laggingWord) {
			role, certain = State, false
		}
		if certain {
			f.Role = role
		} else {
			hinted[f] = role
		}
		if anyCompeting = anyCompeting || role == Competing; role == Competing {
			competingIn[f.Dir], competingIn[path.Dir(f.Dir)+"/"] = competingIn[f.Dir] || f.Counts(), competingIn[path.Dir(f.Dir)+"/"] || f.Counts()
		}
	}
	for f, role := range hinted {
		if role == Foreign && anyCompeting || role == State && (!f.Counts() && anyCompeting || competingIn[f.Dir] || competingIn[path.Dir(f.Dir)+"/"] && f.Dir != ".") {
			f.Role = role
		}
	}
}

// discriminators returns the families that are named as another in their folder is, with a d for its g.
func discriminators(families []*Family) map[*Family]bool {
	generators, wanted := map[string]bool{}, map[*Family]string{}
	for _, f := range families {
		words := metric.Words(f.First().Skeleton)
		for i, word := range words {
			if side := strings.TrimPrefix(word, "net"); side == "g" || side == "d" {
				if key := f.Dir + "/" + strings.Join(slices.Concat(words[:i], words[i+1:]), " "); side == "g" {
					generators[key] = true
				} else {
					wanted[f] = key
				}
			}
		}
	}
	found := map[*Family]bool{}
	for f, key := range wanted {
		found[f] = generators[key]
	}
	return found
}

func (f *Family) roleByName(tree Tree, runs map[string]bool) (role Role, certain bool) {
	n := f.First()
	words := Words(n.Stem)
	// The word must not be part of a model's name, as in opt-125m or model_and_optimizer.
	isState := slices.ContainsFunc(words, func(word string) bool {
		return stateWords[word] && (word != "opt" || len(words) <= 3 && !hasLetterAt(n.Stem, len(n.Stem)-1))
	}) &&
		!slices.Contains(words, "and") && !slices.Contains(words, "with")
	switch {
	case isState && (len(DistinctWords(f.Label)) <= 2 || !f.Counts()), strings.HasSuffix(strings.ToLower(n.Full), ".state"),
		slices.ContainsFunc(f.Matches, func(m Match) bool { return m.Convention.State && m.Convention.Distinct }):
		return State, true
	case len(words) == 2 && words[0] == "d":
		return State, true
	case isPlaceholder(n):
		return Placeholder, true
	case isState, slices.ContainsFunc(words, func(word string) bool {
		return sideWords[word] && (word != "d" || isGenericWord(words[0]) || isDigits(words[0]))
	}):
		return State, false
	case startWords.AnyExact(words) && f.Nickname == NoNickname && len(f.Members) == 1 && f.Epoch < 0 && f.Step < 0, inForeignFolder(f.Dir, tree, runs):
		return Foreign, false
	}
	return Competing, true
}

// inForeignFolder reports whether a folder above a file is called "old" or the like, and is no run with a log.
func inForeignFolder(dir string, tree Tree, runs map[string]bool) bool {
	for ; dir != path.Dir(dir); dir = path.Dir(dir) {
		words := slices.DeleteFunc(DistinctWords(path.Base(dir)), func(word string) bool { return word == "v" || digitAt(word, 0) })
		if len(words) == 1 && foreignWords[words[0]] && !tree[dir].hasLog && !runs[Key(path.Base(dir))] {
			return true
		}
	}
	return false
}
