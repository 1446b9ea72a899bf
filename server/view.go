package server

import (
	"crypto/sha256"
	_ "embed" // The view is part of the program.
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
)

// These are made by `go run ./build generate`, and kept in the repository so that `go install` needs no Node.js.
var (
	//go:embed view/main.js
	script string
	//go:embed view/main.css
	styles string
	//go:embed view/icon.txt
	icon string
)

// shell holds all of the view, since a relative link would break under a prefix that lacks its last slash.
const shell = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Podium</title>
<link rel="icon" href="%s">
<style>%s</style>
<script type="module">%s</script>
<div id="app"></div>
<noscript>Podium takes JavaScript.</noscript>
</html>
`

// policy allows any page to frame the view, as a notebook does: a frame without the token shows nothing.
const policy = "default-src 'none'; script-src %s; style-src %s; connect-src 'self'; img-src blob: data:; media-src blob:; base-uri 'none'; form-action 'none'"

func serveView(w http.ResponseWriter, r *http.Request) error {
	// The path is whatever prefix a proxy has left on it.
	if !strings.HasSuffix(r.URL.Path, "/") && !strings.Contains(r.Header.Get("Accept"), "text/html") {
		return errNotFound
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return errWrongMethod
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf(policy, hashOf(script), hashOf(styles)))
	_, _ = fmt.Fprintf(w, shell, icon, styles, script) // It fails only when the browser has gone.
	return nil
}

func hashOf(inline string) string {
	sum := sha256.Sum256([]byte(inline))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
