package weights

import (
	"errors"
	"strings"

	"github.com/podium-ml/podium/weights/torch"
)

func (in *inspection) legacyTorch() Facts {
	file, err := torch.OpenLegacy(in.file)
	if errors.Is(err, torch.ErrCut) {
		return Facts{Flaw: Cut}
	}
	if err != nil {
		return Facts{}
	}
	return in.torch(file)
}

func (in *inspection) torch(file *torch.File) Facts {
	if strings.HasPrefix(file.Comment, Mark) {
		return Facts{Content: Handover}
	}
	contents := file.Search()
	facts := factsOf(in.name, treeOfPickle(file.Root, file))
	switch {
	case facts.Step == nil && facts.Epoch == nil && isSample(file.Root, contents):
		return Facts{Content: Data}
	case len(contents.Models) > 0:
		facts.Content = Model
		if !contents.Partial {
			facts.Weights, facts.Layout = digests(file, contents.Main())
		}
		if contents.Resume {
			facts.ResumeBytes = file.StorageBytes() - modelBytes(file, contents.Models)
		}
	case contents.Loose || contents.Partial || namesModel(file.Root):
		// A model may be there in a form that was not recognised.
	case contents.Resume:
		facts.Content = ResumeState
	case len(facts.Histories) > 0 && file.StorageBytes() == 0:
		facts.Content = Data
	}
	return facts
}
