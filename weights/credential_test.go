package weights_test

import (
	"io"
	"strings"
	"testing"

	"github.com/podium-ml/podium/internal/synth"
	"github.com/podium-ml/podium/weights"
)

func TestSettingsWithACredentialAreToldFromOthers(t *testing.T) {
	arguments := func(token string) synth.Dict { return synth.Dict{"lr", 0.1, "hub_token", token} }
	for _, c := range []struct {
		name, content string
		want          bool
	}{
		{"config.yaml", "lr: 0.1\napi_key: abc\n", true},
		{"config.yaml", "db:\r\n  password: 98765432\r\n", true},
		{"config.yaml", "WANDB_API_KEY:\n  desc: null\n  value: abc\n", true},
		{"overrides.yaml", "- logger.apiKey=abc\n", true},
		{"args.json", `{"lr":1,"client_secret":"abc"}`, true},
		{"tokenizer_config.json", `{"token": "hf_abcdefghijklmnopqrstuvwxyz"}`, true},
		{"training_args.bin", string(synth.Torch(synth.Call{Module: "transformers", Name: "TrainingArguments", State: arguments("abc")})), true},
		{"args.pkl", string(synth.Pickle(arguments("abc"))), true},
		{"training_args.bin", string(synth.Torch(arguments("<HUB_TOKEN>"))), false},
		{"config.yaml", "api_key:\nsort_key: loss\npassword: ''\nhf_token: ${oc.env:HF}\nsecret: ???\nhub_token: null\n", false},
		{"tokenizer_config.json", `{"eos_token": "<|reserved_special_token_0|>", "pad_token": "PAD", "use_auth_token": true}`, false},
		{"vocab.yml", "password: 2871\n", false},
	} {
		file := io.NewSectionReader(strings.NewReader(c.content), 0, int64(len(c.content)))
		if got := weights.Inspect(c.name, file).Content == weights.Credentials; got != c.want {
			t.Errorf("%s with %q: got %v, want %v", c.name, c.content, got, c.want)
		}
	}
}
