package metric

// dataUnits holds the spellings of what data sets are parted by, and the usual one of each.
var dataUnits = map[string]string{
	"subject": "subject", "subj": "subject", "sub": "subject", "participant": "participant", "patient": "patient", "speaker": "speaker",
	"session": "session", "site": "site", "center": "center", "centre": "center", "hospital": "hospital", "loso": "subject",
}

// DataUnit returns the usual spelling of a word such as "subj", by which trainings may each have data of their own, or "".
func DataUnit(word string) string { return dataUnits[word] }
