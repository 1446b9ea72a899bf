package page

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/podium-ml/podium/engine"
)

// Settings is everything that the user can set. All but the selection also stands in the URL's fragment.
// Its JSON is stored in browsers, so a field's name and meaning must stay.
type Settings struct {
	engine.Query
	ViewSettings
	ModelSettings
	// Workspace names the saved workspace that a reload brings back.
	Workspace string `json:"workspace,omitempty"`
	Tab       string `json:"tab,omitempty"`
	// Versus is the further metric that is plotted against the first.
	Versus string `json:"versus,omitempty"`
	Theme  string `json:"theme,omitempty"`
}

func defaultSettings() Settings { return Settings{Query: engine.NewQuery()} }

// patched returns the settings with the fields of a JSON object replaced.
func (s Settings) patched(patch []byte) (Settings, error) {
	// Going through JSON makes a deep copy, so that a patch that is refused changes nothing.
	var next Settings
	next.Live = s.Live
	for _, layer := range [][]byte{[]byte(s.json()), patch} {
		if err := json.Unmarshal(layer, &next); err != nil {
			return s, invalidSetting(err)
		}
	}
	next.clamp()
	if err := next.Validate(); err != nil {
		return s, err
	}
	return next, nil
}

func invalidSetting(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return errors.New("that setting is not valid")
	}
	name := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
	if kind := wrong.Type.Kind(); kind == reflect.Int || kind == reflect.Int64 {
		return fmt.Errorf("the setting %q must be a whole number of ordinary size", name)
	}
	return fmt.Errorf("the setting %q cannot have that value", name)
}

func (s Settings) json() string {
	text, _ := json.Marshal(s) // Settings hold nothing that JSON cannot.
	return string(text)
}

// storedSettings falls back to the defaults for settings that are damaged, so that the curves still open.
func storedSettings(text string) Settings {
	settings, _ := defaultSettings().patched([]byte(text))
	return settings
}

func fieldsOf(s Settings) map[string]json.RawMessage {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal([]byte(s.json()), &fields) // What was just encoded decodes.
	return fields
}

// withChanges returns the settings with what changed from before to after, field by field and tick by tick.
func (s Settings) withChanges(before, after Settings) Settings {
	text, _ := json.Marshal(changed(fieldsOf(s), fieldsOf(before), fieldsOf(after), slices.Equal[json.RawMessage]))
	next := storedSettings(string(text))
	next.Live, next.Picks = after.Live, changed(s.Picks, before.Picks, after.Picks, func(a, b bool) bool { return a == b })
	return next
}

// changed returns a copy of base with the differences between before and after.
func changed[V any](base, before, after map[string]V, equal func(a, b V) bool) map[string]V {
	next := merged(base, nil)
	for key := range before {
		if _, stays := after[key]; !stays {
			delete(next, key)
		}
	}
	for key, value := range after {
		if old, had := before[key]; !had || !equal(old, value) {
			next[key] = value
		}
	}
	return next
}

// merged returns a new map, since saved settings share theirs with the session.
func merged[V any](base, over map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}

// Fragment returns the settings that differ from the defaults, as the fields of a URL's fragment.
func (s Settings) Fragment() map[string]string {
	s.Picks, s.Manifest = nil, nil
	values, defaults := map[string]string{}, fieldsOf(defaultSettings())
	fields := fieldsOf(s)
	for name, raw := range fields {
		if bytes.Equal(raw, defaults[name]) {
			continue
		}
		var text string
		if json.Unmarshal(raw, &text) != nil {
			text = string(raw)
		}
		values[name] = text
	}
	return values
}

// withFragment returns the settings with those of a URL applied. What makes no sense is left out.
func (s Settings) withFragment(fragment map[string]string) Settings {
	for name, value := range fragment {
		if strings.EqualFold(name, "picks") || strings.EqualFold(name, "manifest") {
			continue
		}
		asText, _ := json.Marshal(map[string]string{name: value})
		asJSON, _ := json.Marshal(map[string]json.RawMessage{name: json.RawMessage(value)})
		var err error
		if s, err = s.patched(asText); err != nil {
			s, _ = s.patched(asJSON)
		}
	}
	return s
}

// clamp brings values into their ranges.
func (v *ViewSettings) clamp() {
	for tag, weight := range v.Weights {
		v.Weights[tag] = min(max(weight, 0), engine.MaxSmoothing)
	}
}
