package manifest

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/podium-ml/podium/metric"
)

var (
	eventFileHost = regexp.MustCompile(`(tfevents\.\d+)\.[^\s/:]+`)
	// PyTorch and Hugging Face name a log folder after the time and the host.
	folderHost = regexp.MustCompile(`([A-Z][a-z]{2}\d\d_\d\d-\d\d-\d\d)_[^\s/,:)]*[^\s/,:).]`)
	hostInName = regexp.MustCompile(`tfevents\.\d+\.(.+?)(\.\d+)*(\.v2)?$`)

	// A setting's value is private if it holds a path, an address, or a long run of characters with no meaning.
	privateValue = regexp.MustCompile(`(?i)(^|[\s"'=:,;(\[])(/|~|[a-z]:[\\/]|\\\\)\S|://|\S@\S|\b\d{1,3}(\.\d{1,3}){3}\b|` +
		`\b(hf|sk|pk|ghp|gho|ghs|github_pat|glpat|xox[a-z]|wandb)[-_]\w|\b(AKIA|ASIA|AIza|eyJ)\w{8}|bearer\s|-----BEGIN|[a-z0-9+/]{32}|` +
		`(token|secret|password|passwd|api_?key)\W{0,3}[=: ]`)
	privateWords = strings.Fields(`token secret secrets password passwd pwd pass passphrase key keys apikey credential credentials
		auth authorization cookie signature dsn webhook host hostname server addr address ip user username email entity`)
	privateParts = strings.Fields("secret password passwd apikey accesskey authtoken accesstoken apitoken hftoken credential")
)

// Redactor keeps the sender's machine and secrets out of what is passed on.
type Redactor struct{ hosts []string }

// NewRedactor learns host names from the paths of event files.
func NewRedactor(logPaths []string) Redactor {
	hosts := map[string]bool{}
	for _, name := range logPaths {
		if found := hostInName.FindStringSubmatch(path.Base(name)); found != nil && len(found[1]) > 2 {
			hosts[strings.ToLower(found[1])] = true
		}
	}
	return Redactor{slices.Collect(maps.Keys(hosts))}
}

// Text takes host names out of the names of event files and log folders.
func (Redactor) Text(text string) string {
	return folderHost.ReplaceAllString(eventFileHost.ReplaceAllString(text, "$1.*"), "${1}_*")
}

// Hyperparameters returns the settings that are safe to pass on.
func (r Redactor) Hyperparameters(settings map[string]string) map[string]string {
	safe := maps.Clone(settings)
	maps.DeleteFunc(safe, func(name, value string) bool {
		words := metric.Words(name)
		joined := strings.Join(words, "")
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(privateWords, word) }) ||
			slices.ContainsFunc(privateParts, func(part string) bool { return strings.Contains(joined, part) }) ||
			privateValue.MatchString(value) || privateValue.MatchString(name) || r.Text(value) != value ||
			slices.ContainsFunc(r.hosts, func(host string) bool { return strings.Contains(strings.ToLower(value), host) })
	})
	return safe
}
