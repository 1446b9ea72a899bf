package discover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
)

// The words are hints only. In a language that is not listed, the number that varies is the counter.
var (
	stepWords = metric.SetOf(`step steps s i iter iters iteration iterations it itr update updates timestep timesteps globalstep gs
		schritt paso etape étape шаг 步 ステップ 스텝`)
	epochWords = metric.SetOf(`epoch epochs e ep epo eps epoche epochen epoca época epoque époque эпоха 轮 轮次 エポック 에폭 에포크`)
	// saveWords stand before a counter without saying what it counts.
	saveWords = metric.SetOf(`checkpoint checkpoints ckpt ckpts ckp chkpt chk cp model models weights weight net network
		snapshot snap save saved saves state dict params param at global`)
	// settingWords stand before a number that sets one training of a sweep apart.
	settingWords = metric.SetOf(`seed run trial version exp experiment lr wd bs batchsize dropout job id rep repeat try attempt
		hidden width dim units depth heads momentum`)
	// personWords stand before the number of a fold that is one person's data.
	personWords = metric.SetOf(`subject subj participant patient loso`)
	// identityWords stand before a number that is part of a model's name.
	identityWords = metric.SetOf(`v resnet resnext vgg densenet efficientnet b yolo yolov gpt llama qwen mobilenet mobilenetv inception
		vit swin convnext unet wrn regnet fp bf int stage phase layer layers rank part shard x sd`)
	// pieceWords are those of them whose number varies from one piece of a model, or one release, to the next.
	pieceWords = metric.SetOf(`v b fp bf int stage phase layer layers rank part shard x`)
	bestWords  = metric.SetOf(`best beste bester bestes mejor melhor meilleur migliore лучшая лучший`)
	lastWords  = metric.SetOf(`last latest final newest letzte letztes ultimo último dernier последняя последний`)
	// legWords name the later part of one training.
	legWords = metric.SetOf(`continue continued cont resume resumed`)
	// stageWords name the stages in which one network is trained.
	stageWords = metric.SetOf(`stage phase warmup frozen unfrozen finetune finetuned finetuning ft`)
	// blendWords name weights that no one step had.
	blendWords = metric.SetOf(`ave avg average averaged mean swa soup merged`)
	// folderWords name a kind of folder, not an experiment.
	folderWords = metric.SetOf(`log logs logdir tb tensorboard tensorboards tfevents events runs output outputs out result results
		summary summaries lightning logger wandb offline mlruns artifacts assets experiments work dir dirs vis data
		metrics history statistics stats csv tsv json jsonl txt progress tf trained trainer files inner hist zip nohup stdout console`)
)

// Words splits text into words and numbers, so that fold1 and Fold_01 read the same, as do sub1 and subject_1, but 0.1 and 0.01 do not.
func Words(text string) []string {
	var words []string
	for {
		start := strings.IndexAny(text, "0123456789")
		if start < 0 {
			return appendWords(words, text)
		}
		end := endOfNumber(text, start)
		number := strings.TrimLeft(text[start:end], "0")
		if !digitAt(number, 0) {
			number = "0" + number
		}
		if words = appendWords(words, text[:start]); len(words) > 0 {
			words[len(words)-1] = usualSpelling(words[len(words)-1])
		}
		words, text = append(words, number), text[end:]
	}
}

// usualSpelling is that of a word which stands before a number.
func usualSpelling(word string) string {
	if foldWords[word] {
		return "fold"
	}
	return cmp.Or(metric.DataUnit(word), word)
}

// appendWords also parts a nickname from what was saved, as in bestmodel.
func appendWords(words []string, text string) []string {
	const shortestNickname = len("best")
	for _, word := range metric.Words(text) {
		for cut := shortestNickname; cut < len(word)-1; cut++ {
			if head, rest := word[:cut], word[cut:]; saveWords[rest] && (bestWords[head] || lastWords[head]) {
				words, word = append(words, head), rest
				break
			}
		}
		words = append(words, word)
	}
	return words
}

func isGenericWord(word string) bool {
	return saveWords[word] || folderWords[word] || bestWords[word] || lastWords[word] || metric.IsSplitWord(word) ||
		len(word) > 2 && (stepWords[word] || epochWords[word])
}

// DistinctWords are those of text that could name an experiment or a model.
func DistinctWords(text string) []string { return slices.DeleteFunc(Words(text), isGenericWord) }

func isDigits(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// WithoutStage is Key without the stage of a training, as in unet_stage2 and unet_finetuned.
func WithoutStage(name string) string {
	var kept []string
	previous := ""
	for _, word := range DistinctWords(name) {
		if !stageWords[word] && (!stageWords[previous] || !isDigits(word)) {
			kept = append(kept, word)
		}
		previous = word
	}
	return strings.Join(kept, " ")
}

// Key returns what is left of a name that could identify an experiment.
func Key(name string) string { return strings.Join(DistinctWords(name), " ") }

func digitAt(text string, i int) bool {
	return i >= 0 && i < len(text) && text[i] >= '0' && text[i] <= '9'
}

// endOfNumber returns the end of digits that are joined by dots, and of an exponent such as e-4.
func endOfNumber(text string, at int) int {
	for digitAt(text, at) || digitAt(text, at+1) && text[at] == '.' {
		at++
	}
	if digitAt(text, at+2) && text[at]|0x20 == 'e' && (text[at+1] == '-' || text[at+1] == '+') {
		at += 2
		for digitAt(text, at) {
			at++
		}
	}
	return at
}
