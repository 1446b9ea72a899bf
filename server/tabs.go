package server

import (
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/podium-ml/podium/page"
)

// tab is the server's side of one browser tab.
type tab struct {
	*page.Endpoint
	progress *gauge

	used   time.Time
	expiry *time.Timer
}

// tabs holds the open tabs, by the IDs that their views chose.
type tabs struct {
	lock sync.Mutex
	byID map[string]*tab
}

// errTabGone makes the view start again.
var errTabGone = refusal{http.StatusGone, "The server has let this tab go."}

// find returns nil for a tab that is not open.
func (all *tabs) find(id string) *tab {
	all.lock.Lock()
	defer all.lock.Unlock()
	t := all.byID[id]
	if t != nil {
		t.used = time.Now()
		t.expiry.Reset(tabLife)
	}
	return t
}

// add makes room by letting go of the tab that has been silent longest.
func (all *tabs) add(id string, t *tab) {
	all.lock.Lock()
	defer all.lock.Unlock()
	all.forget(id)
	if len(all.byID) == maxTabs {
		all.forget(slices.MinFunc(slices.Collect(maps.Keys(all.byID)), func(a, b string) int { return all.byID[a].used.Compare(all.byID[b].used) }))
	}
	t.used, t.expiry = time.Now(), time.AfterFunc(tabLife, func() { all.remove(id) })
	all.byID[id] = t
}

// remove leaves the tab's downloads running, as a browser does.
func (all *tabs) remove(id string) {
	all.lock.Lock()
	defer all.lock.Unlock()
	all.forget(id)
}

func (all *tabs) forget(id string) {
	if t := all.byID[id]; t != nil {
		t.expiry.Stop()
		delete(all.byID, id)
	}
}
