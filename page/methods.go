package page

import (
	"context"
	"encoding/json"
	"reflect"
	"time"

	"github.com/podium-ml/podium/engine"
)

// Methods is all that the view can ask, whether of the worker in its own tab or of a server.
var Methods = merged(viewMethods, map[string]Method{
	"start":    long(redrawing(call.start)),
	"update":   patching(redrawing(call.update)),
	"toggle":   ranked(redrawing(call.toggle)),
	"scroll":   redrawing(call.scroll),
	"pattern":  long(redrawing(call.pattern)),
	"prune":    long(ranked(redrawing(call.prune))),
	"document": long(redrawing(call.document)),
	"follow":   redrawing(call.follow),
	"refresh":  method[*Screen](WithHandles, call.refresh),
	"cancel":   {Params: reflect.TypeFor[none](), Value: reflect.TypeFor[none](), run: cancel, lockless: true},

	"zip":      downloading(call.zip),
	"manifest": downloading(call.manifest),
	"average":  downloading(call.average),
	"convert":  downloading(call.convert),
	"export":   downloading(call.export),

	"add":      browserOnly(long(redrawing(call.add))),
	"remove":   browserOnly(long(redrawing(call.remove))),
	"close":    browserOnly(redrawing(call.close)),
	"copy":     browserOnly(long(ranked(method[Delivery](WithNothing, call.copy)))),
	"open":     browserOnly(long(redrawing(call.open))),
	"recent":   browserOnly(listing(func(*Library, context.Context, []string) error { return nil })),
	"forget":   browserOnly(listing((*Library).Delete)),
	"undelete": browserOnly(listing((*Library).Undelete)),
})

// cancel takes no lock, which the work that it stops is holding.
func cancel(c call, _ []byte) (Answer, error) {
	c.endpoint.Cancel()
	return Answer{}, nil
}

// Arrival is what a tab knows when it opens.
type Arrival struct {
	// Fragment holds the fields of its address.
	Fragment map[string]string `json:"fragment"`
	// Memo is that of the last screen that it had from a server, if any.
	Memo *Memo `json:"memo"`
}

func (c call) start(arrival Arrival) error {
	if c.served() {
		return c.resume(c.ctx, arrival)
	}
	c.Start(c.ctx, arrival.Fragment)
	return nil
}

// patching describes a method that takes its parameters undecoded, since only the settings that they name change.
func patching(m Method) Method {
	m.Params = reflect.TypeFor[Settings]()
	return m
}

func (c call) update(patch json.RawMessage) error { return c.Update(patch) }

// Toggled is one thing to flip.
type Toggled struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
}

func (c call) toggle(t Toggled) error {
	c.Toggle(t.Kind, t.ID)
	return nil
}

// Scrolled is the first row in view of a table.
type Scrolled struct {
	Table string `json:"table"`
	First int    `json:"first"`
}

func (c call) scroll(to Scrolled) error {
	c.Scroll(to.Table, to.First)
	return nil
}

func (c call) document(d Document) error    { return c.AddDocument(c.ctx, d) }
func (c call) pattern(pattern string) error { return c.SetPattern(c.ctx, pattern) }
func (c call) prune(none) error             { return c.PlanPruning(c.ctx) }

func (c call) follow(on bool) error {
	c.Follow(on)
	return nil
}

// refresh answers null if nothing has changed.
func (c call) refresh(none) (Answer, error) {
	began := time.Now()
	if c.endpoint.Busy() || !c.pace.due(began) {
		return Answer{}, nil
	}
	changed := c.Refresh(c.ctx)
	if c.pace.looked(began, time.Now(), changed); !changed {
		return Answer{}, nil
	}
	return c.screen()
}

// Drop is what the user has dropped or chosen.
type Drop struct {
	Sources []Dropped `json:"sources"`
	Example bool      `json:"example"`
	// Reconnect says that the user was asked for what a saved workspace lacks.
	Reconnect bool `json:"reconnect"`
}

// Dropped is a folder, or a list of loose files.
type Dropped struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	// Live says that the browser shows its files as they are now, and not as they were when chosen.
	Live bool `json:"live"`
}

func (c call) add(drop Drop) error {
	folders := make([]engine.Folder, len(drop.Sources))
	for i, source := range drop.Sources {
		folders[i] = engine.Folder{Name: source.Name, FS: c.browser.Dropped(i, source.ID), Frozen: !source.Live}
	}
	switch {
	case drop.Example:
		return c.AddExample(c.ctx, folders[0])
	case drop.Reconnect:
		return c.Reconnect(c.ctx, folders...)
	}
	return c.Add(c.ctx, folders...)
}

func (c call) remove(id int) error   { return c.Remove(c.ctx, id) }
func (c call) open(key string) error { return c.Open(c.ctx, key, nil) }

func (c call) close(none) error {
	c.endpoint.chores.cancel()
	c.Close()
	return nil
}

// listing makes a method that changes saved workspaces, and answers with their list.
// That is no part of the session, which stays free while slow storage answers.
func listing(change func(*Library, context.Context, []string) error) Method {
	return method[[]Recent](WithNothing, func(c call, keys []string) (answer Answer, err error) {
		library := c.Library
		err = c.endpoint.unlocked(func() error {
			err := change(library, c.ctx, keys)
			answer.Value = library.Recent(c.ctx)
			return err
		})
		return answer, err
	})
}
