package weights

import (
	"path"
	"slices"
	"strings"

	"github.com/podium-ml/podium/internal/lazy"
	"github.com/podium-ml/podium/internal/pickle"
	"github.com/podium-ml/podium/metric"
	"github.com/podium-ml/podium/weights/torch"
)

const (
	// Real settings take a few kB, and have a few hundred values.
	maxSettingsFile, maxSettingsValues = 4 << 20, 100_000
	// A word of a tokenizer is shorter than this, and a token that opens an account is not.
	shortestAccessToken = 20
)

var (
	settingsExtensions = metric.SetOf(".yaml .yml .toml .ini .cfg .conf .gin")
	settingsWords      = metric.SetOf(`config configs configuration cfg args arguments hparams hyperparameters hyperparams hyp params
		opt opts options settings secrets credentials`)
	// issuers say what a key or a token opens, as opposed to eos_token or sort_key.
	issuers   = metric.SetOf("api access secret private auth bearer refresh license account hub hf huggingface wandb comet neptune openai github slack bot")
	passwords = metric.SetOf("password passwd passphrase secret apikey")
	unset     = metric.SetOf("null none nil true false")

	// assignment also takes W&B's form, which puts a setting under "value".
	assignment = lazy.Regexp(`(?i)([\w-]*(?:key|token|secret|passw(?:or)?d|passphrase))["']?[ \t]*[:=](?:\s+desc: \w+)?(?:\s+value:)?[ \t]*["']?([^\s"',]*)`)
)

// NamesSettings reports whether a file's name is that of settings, which Inspect searches for a credential.
func NamesSettings(name string) bool {
	words := metric.Words(path.Base(name))
	return (settingsExtensions[strings.ToLower(path.Ext(name))] || settingsWords.AnyExact(words)) && !slices.Contains(words, "vocab")
}

func (in *inspection) holdsCredential() bool {
	if in.file.Size() > maxSettingsFile {
		return false
	}
	budget, head := maxSettingsValues, in.window.head
	if file, err := torch.Open(in.file); err == nil {
		return pickledCredential(file.Root, &budget)
	}
	isPickle := startsWith("\x80")(head)
	if !isPickle && slices.ContainsFunc(head, func(b byte) bool { return 0 < b && b < '\t' }) {
		return false
	}
	data, _ := in.whole(maxSettingsFile)
	text := string(data)
	if isPickle {
		root, _, err := in.decoder.Decode(text)
		return err == nil && pickledCredential(root, &budget)
	}
	// Without its zeros, UTF-16 reads as ASCII does.
	matches := assignment().FindAllStringSubmatch(strings.ReplaceAll(text, "\x00", ""), -1)
	return slices.ContainsFunc(matches, func(match []string) bool { return isCredential(match[1], match[2]) })
}

// pickledCredential counts down a budget, since a pickle may hold itself.
func pickledCredential(v pickle.Value, budget *int) bool {
	if *budget -= 1 + v.Len(); *budget < 0 {
		return false
	}
	for key, value := range v.Fields() {
		if text, _ := value.Text(); isCredential(key, text) || pickledCredential(value, budget) {
			return true
		}
	}
	for _, item := range v.Items() {
		if pickledCredential(item, budget) {
			return true
		}
	}
	return v.Kind() == pickle.Object && pickledCredential(v.State(), budget)
}

func isCredential(key, value string) bool {
	// Masks and references, such as <HUB_TOKEN>, ${oc.env:KEY} and ???, give nothing away.
	if strings.Trim(value, "*?~}") == "" || unset[strings.ToLower(strings.TrimRight(value, "}"))] ||
		strings.ContainsAny(value[:1], "<[{") || strings.HasPrefix(value, "${") {
		return false
	}
	words := metric.Words(key)
	if len(words) == 0 {
		return false
	}
	last, issued := words[len(words)-1], issuers.AnyExact(words)
	return passwords[last] || last == "key" && issued || last == "token" && (issued || len(value) >= shortestAccessToken)
}
