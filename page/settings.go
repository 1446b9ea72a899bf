package page

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/podium-ml/podium/engine"
)

// Settings is everything that the user can set. All but the selection also stands in the URL's fragment.
// Its JSON is stored in browsers, so a field's name and meaning must stay.
type Settings struct {
	engine.Query
	ViewSettings
	// Workspace names the saved workspace that a reload brings back.
	Workspace string `json:"workspace,omitempty"`
	Tab       string `json:"tab,omitempty"`
	Theme     string `json:"theme,omitempty"`
}

func defaultSettings() Settings { return Settings{Query: engine.NewQuery()} }

// patched returns the settings with the fields of a JSON object replaced.
func (s Settings) patched(patch []byte) (Settings, error) {
	current, err := json.Marshal(s)
	if err != nil {
		return s, err
	}
	// Going through JSON makes a deep copy, so that a patch that is refused changes nothing.
	var next Settings
	next.Live = s.Live
	for _, layer := range [][]byte{current, patch} {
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

func fieldsOf(s Settings) map[string]json.RawMessage {
	s.Picks, s.Manifest = nil, nil
	var fields map[string]json.RawMessage
	// Settings hold nothing that JSON cannot, and what was just encoded decodes.
	text, _ := json.Marshal(s)
	_ = json.Unmarshal(text, &fields)
	return fields
}

// Fragment returns the settings that differ from the defaults, as the fields of a URL's fragment.
func (s Settings) Fragment() map[string]string {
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
