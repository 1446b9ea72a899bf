package server

import (
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// tokenHeader is not Authorization, which Jupyter would take for its own, nor a cookie, which all ports of a host share.
const tokenHeader = "X-Podium-Token"

// guard keeps out the machine's other users, by the token, and other sites' pages, by what browsers say of a request.
type guard struct {
	token string
	// machine is this machine's own name, and hosts are those that the user has allowed.
	machine string
	hosts   []string
}

var (
	errToken     = refusal{http.StatusUnauthorized, "This address lacks the server's token, or has that of an earlier start. Open the whole address that podium serve printed."}
	errOtherSite = refusal{http.StatusForbidden, "Another site's page cannot use this server."}
)

func (g guard) checkToken(r *http.Request) error {
	if subtle.ConstantTimeCompare([]byte(r.Header.Get(tokenHeader)), []byte(g.token)) != 1 {
		return errToken
	}
	return nil
}

// checkHost defeats DNS rebinding, in which a site points its own name at this machine. That works only over plain
// HTTP, since the server has no certificate; under HTTPS, the name is that of a proxy.
// X-Forwarded headers prove nothing here, since such a site's script can set them.
func (g guard) checkHost(r *http.Request) error {
	name := (&url.URL{Host: r.Host}).Hostname()
	if g.trusts(name) || browserUsesHTTPS(r) {
		return nil
	}
	return unknownHost(name)
}

// browserUsesHTTPS goes by headers that no script can set. Over plain HTTP, only localhost is sent those of Sec-Fetch.
func browserUsesHTTPS(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return r.Header.Get("Sec-Fetch-Site") != "" && (origin == "" || strings.HasPrefix(origin, "https://"))
}

func unknownHost(name string) error {
	return refusal{http.StatusForbidden, fmt.Sprintf("Podium does not answer to the name %q. If that is your own proxy, start podium serve with --allow-host and that name.", name)}
}

// checkOrigin lets a request through only if it comes from the server's own page, or from no page at all.
func (g guard) checkOrigin(r *http.Request) error {
	site, given := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Origin")
	if !slices.Contains([]string{"", "none", "same-origin"}, site) {
		return errOtherSite
	}
	origin, err := url.Parse(given)
	switch {
	case given == "":
		return nil
	case err != nil || origin.Host == "":
		return errOtherSite
	case origin.Host == r.Host:
		return nil
	}
	// A proxy has replaced the Host, so either the browser or the proxy must say that the page is the server's.
	name, forwarded := origin.Hostname(), origin.Host == r.Header.Get("X-Forwarded-Host")
	switch {
	case site == "same-origin" && (g.trusts(name) || origin.Scheme == "https"), forwarded && g.trusts(name), g.allows(name):
		return nil
	case forwarded:
		return unknownHost(name)
	}
	return errOtherSite
}

// trusts reports whether no stranger can point a name at this machine.
func (g guard) trusts(name string) bool {
	_, err := netip.ParseAddr(name)
	return err == nil || strings.HasSuffix("."+strings.ToLower(name), ".localhost") || g.allows(name) || strings.EqualFold(name, g.machine)
}

// allows reports whether the user has vouched for a name.
func (g guard) allows(name string) bool {
	return slices.ContainsFunc(g.hosts, func(host string) bool { return strings.EqualFold(host, name) })
}
