package page

import (
	"errors"
	"slices"
	"strings"

	"github.com/podium-ml/podium/average/mean"
	"github.com/podium-ml/podium/engine"
)

// Explain puts an error into a sentence for the screen.
func Explain(err error) string {
	text := strings.TrimSuffix(engine.Explain(err), ".")
	if _, tooMany := errors.AsType[*engine.TooManyPointsError](err); tooMany {
		text += ". The command podium serve shows this page with no such limit"
	}
	if _, several := errors.AsType[*mean.SeveralModelsError](err); several {
		text += ". The Model key, under More, takes the name"
	}
	return capitalised(text) + "."
}

// capitalised leaves alone a first word that may be a name, since the case of a name matters.
func capitalised(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if !slices.Contains([]string{"a", "an", "the", "this", "that", "these", "there", "it", "its", "no", "nothing", "your"}, word) {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
