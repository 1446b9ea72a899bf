package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/podium-ml/podium/engine"
)

// Store is the browser's storage. It holds a Record under each workspace's key.
type Store interface {
	// Ready waits until the store can be used. Opening it may take long, or never end.
	Ready(ctx context.Context) error
	NewBlob(fill func(io.Writer) error) (Blob, error)
	// Entries returns the Entry of every record, by key.
	Entries() (map[string]string, error)
	// Read returns the zero Record for a key that has none.
	Read(key string) (Record, error)
	// Write replaces the parts that are set: all of them or, if it fails, none. Handles go with the Snapshot.
	Write(key string, parts Record) error
	Delete(key string) error
}

// Record is a saved workspace.
type Record struct {
	// Entry and Settings are JSON.
	Entry, Settings string
	Snapshot        Blob
	Handles         []Handle
}

// Blob is bytes that the browser holds. Closing it frees what a read took, and it can be read again.
type Blob interface {
	io.ReaderAt
	io.Closer
	Size() int64
}

// entry describes a saved workspace. Its JSON is stored in browsers; the first release wrote the first four fields.
type entry struct {
	Key  string `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`
	// Saved is in milliseconds.
	Saved int64 `json:"saved"`

	About   string          `json:"about,omitempty"`
	Sources []engine.Source `json:"sources,omitempty"`
	// Handled holds the ID of the source for each of the record's handles.
	Handled []int `json:"handled,omitempty"`
	Example bool  `json:"example,omitempty"`
	// Draft says that only the tab that made it has had it open.
	Draft bool `json:"draft,omitempty"`
}

// entryOf gives a damaged entry a name too, so that it can be listed and deleted.
func entryOf(key, text string) entry {
	var e entry
	if json.Unmarshal([]byte(text), &e) != nil {
		e = entry{Name: "(damaged)"}
	}
	e.Key = key
	return e
}

func (e entry) json() string {
	text, _ := json.Marshal(e) // It holds nothing that JSON cannot.
	return string(text)
}

// Library is one tab's way to the saved workspaces. Changes queue up, so that nobody waits for the disk,
// and every read comes after the changes before it. It is safe for concurrent use.
type Library struct {
	store Store
	// turn is held while the store is in use, and guards deleted, behind and failure.
	turn sync.Mutex
	// deleted holds what can still be brought back, by key.
	deleted map[string]Record
	// behind holds, for each record that a write failed on, the settings from before that change.
	behind  map[string]Settings
	failure error

	queued sync.Mutex
	// queue still holds the change that is under way.
	queue []func() error
}

// NewLibrary keeps workspaces in a store.
func NewLibrary(store Store) *Library {
	return &Library{store: store, deleted: map[string]Record{}, behind: map[string]Settings{}}
}

func (l *Library) later(change func() error) {
	l.queued.Lock()
	defer l.queued.Unlock()
	l.queue = append(l.queue, change)
}

// laterSince queues a write of the settings that changed since before, or since an earlier write that failed.
func (l *Library) laterSince(key string, before Settings, write func(since Settings) error) {
	l.later(func() error {
		if _, failed := l.behind[key]; !failed {
			l.behind[key] = before
		}
		err := write(l.behind[key])
		if err == nil {
			delete(l.behind, key)
		}
		return err
	})
}

func (l *Library) pending() []func() error {
	l.queued.Lock()
	defer l.queued.Unlock()
	return slices.Clone(l.queue)
}

// use carries out the queued changes, and then does its own work.
func (l *Library) use(ctx context.Context, work func() error) error {
	unusable := l.store.Ready(ctx)
	if errors.Is(unusable, context.DeadlineExceeded) {
		return errSlowStore
	}
	if errors.Is(unusable, context.Canceled) {
		return unusable
	}
	l.turn.Lock()
	defer l.turn.Unlock()
	for _, change := range l.pending() {
		err := unusable
		if err == nil {
			err = change()
		}
		if err != nil && !errors.Is(err, errDeleted) {
			err = errNoStore
		}
		l.failure = cmp.Or(l.failure, err)
		l.queued.Lock()
		l.queue = slices.Delete(l.queue, 0, 1)
		l.queued.Unlock()
	}
	if unusable != nil {
		return errNoStore
	}
	return work()
}

var (
	errNotSaved  = errors.New("it is not saved in this browser")
	errDeleted   = errors.New("its saved copy has been deleted")
	errSlowStore = errors.New("the browser's storage does not answer")
	errNoStore   = errors.New("the browser's storage is full or switched off")
)

// Flush waits until the queued changes are stored, and reports whether any has failed since the last Flush.
func (l *Library) Flush(ctx context.Context) error {
	if len(l.pending()) > 0 {
		_ = l.use(ctx, func() error { return nil }) // What a change met is in failure.
	}
	l.turn.Lock()
	defer l.turn.Unlock()
	failure := l.failure
	l.failure = nil
	return failure
}

// entries returns those that are stored, and the deleted ones if asked, the latest first.
func (l *Library) entries(ctx context.Context, withDeleted bool) (entries []entry, deleted map[string]bool, err error) {
	deleted = map[string]bool{}
	err = l.use(ctx, func() error {
		stored, err := l.store.Entries()
		for key, text := range stored {
			entries = append(entries, entryOf(key, text))
		}
		for key, record := range l.deleted {
			if _, back := stored[key]; withDeleted && !back {
				entries, deleted[key] = append(entries, entryOf(key, record.Entry)), true
			}
		}
		return err
	})
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(b.Saved, a.Saved), strings.Compare(a.Key, b.Key)) })
	return entries, deleted, err
}

// read returns a record. With visit, it is no longer a draft.
func (l *Library) read(ctx context.Context, key string, visit bool) (record Record, err error) {
	err = l.use(ctx, func() error {
		if record, err = l.store.Read(key); err != nil || record.Snapshot == nil {
			return errNotSaved
		}
		if e := entryOf(key, record.Entry); visit && e.Draft {
			e.Draft = false
			_ = l.store.Write(key, Record{Entry: e.json()}) // A full disk must not keep it from opening.
		}
		return nil
	})
	return record, err
}

// contents is all of a record.
type contents struct {
	entry    entry
	snapshot *engine.Snapshot
	handles  []Handle
	// Of the settings, a record that exists takes only what changed since before.
	before, settings Settings
	// drafts are the keys of records that may have been only steps on the way to this one, as logs are before their weights.
	drafts []string
}

// putData queues new contents for a record. Its drafts go only once those are stored, being the only copy until then.
func (l *Library) putData(c contents) {
	l.laterSince(c.entry.Key, c.before, func(since Settings) error {
		blob, err := l.store.NewBlob(func(out io.Writer) error { return c.snapshot.Write(context.Background(), out) })
		if err != nil {
			return err
		}
		e := c.entry
		old, err := l.store.Read(e.Key)
		if err != nil {
			return err
		}
		e.Size, e.Saved, e.Draft = blob.Size(), time.Now().UnixMilli(), old.Entry == "" || entryOf(e.Key, old.Entry).Draft
		record := Record{Entry: e.json(), Settings: c.settings.json(), Snapshot: blob, Handles: c.handles}
		if old.Settings != "" {
			record.Settings = storedSettings(old.Settings).withChanges(since, c.settings).json()
		}
		err = l.store.Write(e.Key, record)
		for _, key := range c.drafts {
			if err == nil && key != e.Key {
				err = l.dropDraft(key)
			}
		}
		return err
	})
}

func (l *Library) dropDraft(key string) error {
	old, err := l.store.Read(key)
	if err != nil || !entryOf(key, old.Entry).Draft {
		return err
	}
	return l.store.Delete(key)
}

// putSettings queues what changed between two settings. The rest stays as it is stored, since another tab may have set it.
func (l *Library) putSettings(key string, before, after Settings) {
	l.laterSince(key, before, func(since Settings) error {
		old, err := l.store.Read(key)
		if err != nil || old.Entry == "" {
			return cmp.Or(err, errDeleted)
		}
		return l.store.Write(key, Record{Settings: storedSettings(old.Settings).withChanges(since, after).json()})
	})
}
