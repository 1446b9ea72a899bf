package selector_test

import (
	"strings"
	"testing"

	"github.com/podium-ml/podium/selector"
)

func TestWeightsOnlyKeepsWhatLoadingNeeds(t *testing.T) {
	for _, c := range []struct{ tag, kept, dropped string }{
		{"eval/loss", "checkpoint-5/config.json checkpoint-5/model.safetensors checkpoint-5/tokenizer.json", "checkpoint-5/optimizer.pt checkpoint-5/rng_state_3.pth checkpoint-5/scheduler.pt checkpoint-5/training_args.bin"},
		{"lm loss validation", "iter_0000005/mp_rank_00/model_optim_rng.pt", "iter_0000005/mp_rank_00/distrib_optim.pt"},
		{"val_loss", "global_step5/mp_rank_00_model_states.pt", "global_step5/zero_pp_rank_0_mp_rank_00_optim_states.pt"},
		// ZeRO-3 keeps the weights in the optimizer's files.
		{"val_loss", "global_step5/zero_pp_rank_0_mp_rank_00_model_states.pt global_step5/zero_pp_rank_0_mp_rank_00_optim_states.pt", ""},
		{"val_loss", "step-5/.metadata step-5/__0_0.distcp", ""},
		{"Environment/Cumulative Reward", "Ball-5.onnx", "Ball-5.pt"},
	} {
		r := scenario{curves: []curve{logged(".", c.tag, 5, 5, 10)}, files: c.kept + " " + c.dropped}.catalog().Rank(selector.Options{})
		if got := strings.Join(r.Entries[0].Checkpoint.WeightsOnly(), " "); got != c.kept {
			t.Errorf("kept %s, want %s", got, c.kept)
		}
	}
}

func TestCompanionsComeWithACheckpoint(t *testing.T) {
	for want, s := range map[string]scenario{
		"logs/anna/added_IVF256_anna_v2.index logs/anna/config.json": {
			curves: []curve{rvcLog("logs/anna", 400)},
			files:  "weights/anna_e1_s400.pth logs/anna/added_IVF256_anna_v2.index logs/anna/trained_IVF256_anna_v2.index logs/anna/config.json logs/bob/config.json",
		},
		"logs/anna/anna.index": {curves: []curve{rvcLog("logs/anna/eval", 400)}, files: "logs/anna/anna_1e_400s.pth logs/anna/anna.index"},
		"out/tokenizer.json out/tokenizer_config.json": {
			curves: []curve{logged("out/runs/a", "eval/loss", 5, 5, 10)}, files: "out/checkpoint-5/model.safetensors out/tokenizer.json out/tokenizer_config.json",
		},
		"":                {curves: []curve{logged("out/runs/a", "eval/loss", 5, 5, 10)}, files: "out/checkpoint-5/model.safetensors out/checkpoint-5/tokenizer.json out/tokenizer.json"},
		"net-symbol.json": {curves: []curve{logged("logs", "val_acc", 0, 1, 1)}, files: "net-0000.params net-0001.params net-symbol.json other-symbol.json"},
		"rl_model_vecnormalize_5_steps.pkl": {
			curves: []curve{logged("PPO_1", "eval/mean_reward", 5, 5, 10)}, files: "rl_model_5_steps.zip rl_model_vecnormalize_5_steps.pkl rl_model_vecnormalize_10_steps.pkl",
		},
	} {
		catalog := s.catalog()
		if got := strings.Join(catalog.Companions(catalog.Rank(selector.Options{}).Entries[0].Checkpoint), " "); got != want {
			t.Errorf("companions are %q, want %q", got, want)
		}
	}
}
