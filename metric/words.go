package metric

import (
	"slices"
	"strings"
	"unicode"
)

// Words splits text into lower-case words at punctuation and at CamelCase humps.
// Short forms such as mAP and mIoU stay whole.
func Words(text string) []string {
	words := make([]string, 0, 4)
	for field := range strings.FieldsFuncSeq(text, isSeparator) {
		start, letters, previous := 0, 0, ' '
		for i, r := range field {
			if letters > 2 && unicode.IsUpper(r) && unicode.IsLower(previous) && !keepsHumps.has(strings.ToLower(field)) {
				words = appendWord(words, field[start:i])
				start, letters = i, 0
			}
			letters, previous = letters+1, r
		}
		words = appendWord(words, field[start:])
	}
	return words
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// appendWord also parts words that were written as one, such as "valloss".
func appendWord(words []string, word string) []string {
	word = strings.ToLower(word)
	if last := len(words) - 1; last >= 0 && words[last] == "cross" && word == "entropy" {
		return append(words[:last], "crossentropy")
	}
	if strings.ContainsFunc(word, isUnspaced) {
		return appendUnspaced(words, word)
	}
	for _, prefix := range gluedSplits {
		rest, ok := strings.CutPrefix(word, prefix)
		switch {
		case !ok || !lossWords.has(rest) && directionOf(rest) == "":
		case prefix != "v":
			return append(words, prefix, rest)
		case len(rest) > len("ar"):
			return append(words, "val", rest)
		}
	}
	return append(words, word)
}

var gluedSplits = strings.Fields("trainings validierungs validation training train valid val eval test v")

// isUnspaced tells the scripts that put no blanks between words.
func isUnspaced(r rune) bool {
	return r >= 0x2e80 && unicode.In(r, unicode.Han, unicode.Hangul, unicode.Katakana)
}

// unspacedWords are found inside a run of such text, and put into English. Those that say nothing become blanks.
var unspacedWords = strings.NewReplacer(strings.Split("验证| val |驗證| val |検証| val |검증| val |测试| test |測試| test |テスト| test |테스트| test |"+
	"训练| train |訓練| train |훈련| train |学习率| lr |學習率| lr |学習率| lr |학습률| lr |학습| train |损失| loss |損失| loss |손실| loss |"+
	"准确率| accuracy |準確率| accuracy |正确率| accuracy |准确度| accuracy |精度| accuracy |正解率| accuracy |정확도| accuracy |"+
	"精确率| precision |召回率| recall |误差| error |错误率| error |最佳| best |最优| best |最好| best |平均| mean |集| |上| |的| ", "|")...)

func appendUnspaced(words []string, text string) []string {
	return append(words, strings.Fields(unspacedWords.Replace(text))...)
}

// spelling returns one form for the words that people write in several.
func spelling(word string) string {
	switch {
	case word == "acc", word == "accs", word == "accu", strings.HasPrefix(word, "acc") && (strings.HasSuffix(word, "cy") || strings.HasSuffix(word, "cies")):
		return "accuracy"
	case word == "losses":
		return "loss"
	case word == "perplexity":
		return "ppl"
	}
	if one, plural := strings.CutSuffix(word, "s"); plural && len(one) > 1 && (directionOf(one) != "" || one == "score") && directionOf(word) == "" {
		return one
	}
	return word
}

// WordSet is a set of lower-case words.
type WordSet map[string]bool

// SetOf makes a set of the words in a text.
func SetOf(words string) WordSet {
	set := WordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// AnyExact reports whether one of the words is in the set just as it is written.
func (s WordSet) AnyExact(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

// has also finds a word with a number after it, such as map50, acc5 or fid50k.
func (s WordSet) has(word string) bool {
	letters := strings.TrimRight(word, "0123456789")
	if thousands, found := strings.CutSuffix(word, "0k"); found {
		letters = strings.TrimRight(thousands, "0123456789")
	}
	return s[word] || letters != word && s[letters]
}

func (s WordSet) hasAny(words []string) bool { return slices.ContainsFunc(words, s.has) }

var splitWords = map[string]Split{
	"val": Validation, "valid": Validation, "validation": Validation, "validate": Validation,
	"eval": Validation, "evaluation": Validation, "evaluate": Validation, "dev": Validation,
	"holdout": Validation, "heldout": Validation, "validacion": Validation, "validación": Validation,
	"validierung": Validation, "validierungs": Validation, "cv": Validation, "vali": Validation, "va": Validation, "vld": Validation, "validação": Validation,
	"devel": Validation, "oof": Validation, "valset": Validation, "devset": Validation, "tst": Test, "testset": Test, "trainset": Training,
	"test": Test, "fulltest": Test, "testing": Test, "prueba": Test, "te": Test, "teste": Test,
	"train": Training, "training": Training, "trainings": Training, "trn": Training, "entrenamiento": Training, "tr": Training, "treino": Training,
}

var (
	keepsHumps = SetOf("miou rougel rougelsum")

	lossWords     = SetOf("loss losses cost nll xent crossentropy verlust perte perdida pérdida perda потери")
	accuracyWords = SetOf("acc accuracy accu genauigkeit exactitud acurácia точность")

	lowerWords = SetOf(`err error errors fehler erreur mse rmse mae mape smape msle rmsle nmse nrmse mase
		wer cer ter der eer mer ppl perplexity bpc bpb bpd bpw fid kid fvd fad lpips niqe brisque dists
		distance dist divergence kl kld ce bce l1 l2 huber hinge brier ece crps epe ade fde minade minfde mpjpe
		rmsd chamfer cdl hausdorff hd regret mcd absrel rms dcf mindcf tdcf minmpjpe wape deviance residual fpr fnr acer apcer bpcer hter misclassification mel makespan nme emd`)
	higherWords = SetOf(`f1 fbeta fscore f1score precision recall prec tpr sensitivity specificity auc auroc froc auprc aupr aucroc
		roc ap map ar iou miou dice dsc jaccard jacard psnr ssim msssim snr sdr sisdr sisnr pesq stoi mos bleu sacrebleu
		rouge rougel rougelsum meteor cider chrf em reward rewards rew return returns epret success win
		winrate won vmaf hmean r2 r² pearson spearman spearmanr pearsonr corr correlation mcc matthews kappa qwk ndcg mrr
		hit hits hr likelihood loglik elbo fitness pck pq elo similarity plcc srcc srocc krcc rsum aacc macc mdice
		cindex concordance bacc uar wf1 mf1 snri sdri sisnri sisdri oa ari nmi mota nds fmax fmeasure sharpe fwiou pixacc`)
	// vagueWords go up, unless another word says otherwise: fid_score, top1_error.
	vagueWords = SetOf("score top match pass")

	negationWords   = SetOf("neg negative")
	likelihoodWords = SetOf("likelihood loglik elbo")
	// evaluationWords name measures that are never taken on a training batch.
	evaluationWords = SetOf("fid kid fvd fad")
	epochWords      = SetOf("epoch")
	emaWords        = SetOf("ema")
	// fillerWords say where a value is kept, not what it is.
	fillerWords = SetOf("metrics history hist list stats")
	axisWords   = SetOf("samples iterations tokens")

	retrievalWords = SetOf("r rank recall")
	rewardWords    = SetOf("reward rewards rew return returns epret")
	partWords      = SetOf("policy value actor critic q qf td entropy alpha kl kld d disc discriminator reg regularization aux vgg perceptual percep content style tv min max precision recall specificity sensitivity aacc macc top5 ap50 ap75 ar")

	// decoyWords disqualify a tag whatever else it says: twins on another axis, placeholders, running bests.
	decoyWords = SetOf("hp hparam hparams lr runtime best")
	// settingWords end the name of a setting or a spread: loss_scale, reward_std.
	settingWords = SetOf("scale std var weight lambda time count threshold")
	// factorWords end the name of a setting too, unless they follow a measure of agreement: kl_coef, but dice_coef.
	factorWords      = SetOf("coef coeff")
	bookkeepingWords = SetOf(`learning rate second seconds sec time elapsed duration eta fps throughput speed
		epoch epochs step steps iter iteration iterations updates timesteps episode episodes batch size samples tokens
		grad gradient norm mem memory gpu cpu flos flops tflops mfu len length num momentum decay epsilon
		beta alpha temperature params parameters seed fold timestamp entropy clip`)
)

func directionOf(word string) Mode {
	switch {
	case lowerWords.has(word):
		return Min
	case higherWords.has(word), accuracyWords.has(word):
		return Max
	}
	return ""
}
