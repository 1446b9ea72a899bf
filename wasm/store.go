//go:build js && wasm

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"syscall/js"
	"time"

	"github.com/hack-pad/go-indexeddb/idb"
)

// Each store is keyed by a workspace's ID. The names and what they hold are part of the stored format.
const (
	databaseName    = "podium"
	databaseVersion = 1

	// entryStore holds a storedEntry as JSON, snapshotStore a Blob, settingsStore JSON, and handleStore an array of folder handles.
	entryStore    = "entries"
	snapshotStore = "snapshots"
	settingsStore = "settings"
	handleStore   = "handles"

	// openTimeout gives up on storage that never answers, so that it cannot hold up a drop.
	openTimeout = 2 * time.Second
)

var allStores = []string{entryStore, snapshotStore, settingsStore, handleStore}

var errNotSaved = errors.New("it is not saved in this browser")

type storedEntry struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`
	// Saved is in milliseconds.
	Saved int64 `json:"saved"`
}

// store keeps workspaces in IndexedDB.
type store struct{ database *idb.Database }

func (s *store) connect() error {
	if s.database != nil {
		return nil
	}
	storage := js.Global().Get("indexedDB")
	factory, err := idb.WrapFactory(storage)
	if err != nil || !storage.Truthy() {
		return cmp.Or(err, errNotSaved)
	}
	ctx, cancel := context.WithTimeout(context.Background(), openTimeout)
	defer cancel()
	request, err := factory.Open(ctx, databaseName, databaseVersion, func(database *idb.Database, _, _ uint) error {
		for _, name := range allStores {
			if _, err := database.CreateObjectStore(name, idb.ObjectStoreOptions{}); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		s.database, err = request.Await(ctx)
	}
	return err
}

// transact issues a request to each named store and waits once, since a transaction commits as soon as Go waits.
func (s *store) transact(mode idb.TransactionMode, names []string, issue func(i int, in *idb.ObjectStore) error) error {
	if err := s.connect(); err != nil {
		return err
	}
	transaction, err := s.database.Transaction(mode, names[0], names[1:]...)
	if err != nil {
		s.database = nil // The browser may have closed it, as when the site's data is cleared.
		return err
	}
	for i, name := range names {
		in, err := transaction.ObjectStore(name)
		if err == nil {
			err = issue(i, in)
		}
		if err != nil {
			return errors.Join(err, transaction.Abort())
		}
	}
	return transaction.Await(context.Background())
}

// put stores a whole workspace or, if anything fails, nothing.
func (s *store) put(entry storedEntry, snapshot js.Value, settings string, handles js.Value) error {
	text, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	values := []js.Value{js.ValueOf(string(text)), snapshot, js.ValueOf(settings), handles}
	return s.transact(idb.TransactionReadWrite, allStores, func(i int, in *idb.ObjectStore) error {
		_, err := in.PutKey(js.ValueOf(entry.ID), values[i])
		return err
	})
}

func (s *store) putSettings(id, settings string) error {
	return s.transact(idb.TransactionReadWrite, []string{settingsStore}, func(_ int, in *idb.ObjectStore) error {
		_, err := in.PutKey(js.ValueOf(id), js.ValueOf(settings))
		return err
	})
}

// read returns one store's value for each key. A value that cannot be read is undefined.
func (s *store) read(names []string, keys []js.Value) ([]js.Value, error) {
	var requests []*idb.Request
	err := s.transact(idb.TransactionReadOnly, names, func(_ int, in *idb.ObjectStore) error {
		for _, key := range keys {
			request, err := in.Get(key)
			if err != nil {
				return err
			}
			requests = append(requests, request)
		}
		return nil
	})
	values := make([]js.Value, len(requests))
	for i, request := range requests {
		values[i], _ = request.Result()
	}
	return values, err
}

func (s *store) get(id string) (snapshot js.Value, settings string, handles js.Value, err error) {
	values, err := s.read([]string{snapshotStore, settingsStore, handleStore}, []js.Value{js.ValueOf(id)})
	if err != nil {
		return snapshot, "", handles, err
	}
	if !values[0].InstanceOf(js.Global().Get("Blob")) {
		return snapshot, "", handles, errNotSaved
	}
	if handles = values[2]; !handles.InstanceOf(js.Global().Get("Array")) {
		handles = js.Global().Get("Array").New()
	}
	return values[0], values[1].String(), handles, nil
}

// list returns the saved workspaces, the latest first. A damaged entry is listed too, so that it can be deleted.
func (s *store) list() ([]storedEntry, error) {
	var request *idb.ArrayRequest
	if err := s.transact(idb.TransactionReadOnly, []string{entryStore}, func(_ int, in *idb.ObjectStore) (err error) {
		request, err = in.GetAllKeys()
		return err
	}); err != nil {
		return nil, err
	}
	keys, err := request.Result()
	if err != nil {
		return nil, err
	}
	values, err := s.read([]string{entryStore}, keys)
	entries := make([]storedEntry, len(values))
	for i, value := range values {
		if json.Unmarshal([]byte(value.String()), &entries[i]) != nil {
			entries[i] = storedEntry{Name: "(damaged)"}
		}
		entries[i].ID = keys[i].String()
	}
	slices.SortStableFunc(entries, func(a, b storedEntry) int { return cmp.Compare(b.Saved, a.Saved) })
	return entries, err
}

// delete removes one workspace, or all if id is "".
func (s *store) delete(id string) error {
	return s.transact(idb.TransactionReadWrite, allStores, func(_ int, in *idb.ObjectStore) (err error) {
		if id == "" {
			_, err = in.Clear()
		} else {
			_, err = in.Delete(js.ValueOf(id))
		}
		return err
	})
}
