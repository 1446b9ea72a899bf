//go:build js && wasm

package main

import (
	"context"
	"errors"
	"io"
	"syscall/js"

	"github.com/hack-pad/go-indexeddb/idb"

	"github.com/podium-ml/podium/page"
)

// Each store is keyed by a workspace's key. The names and what they hold are part of the stored format.
const (
	databaseName    = "podium"
	databaseVersion = 1

	// entryStore and settingsStore hold JSON, snapshotStore a Blob, and handleStore an array of folder handles.
	entryStore    = "entries"
	snapshotStore = "snapshots"
	settingsStore = "settings"
	handleStore   = "handles"
)

var allStores = []string{entryStore, snapshotStore, settingsStore, handleStore}

// store is a page.Store in IndexedDB.
type store struct {
	// opening is closed when an attempt to open the database has ended, with database or err.
	opening  chan struct{}
	database *idb.Database
	err      error
}

// Ready never gives up on the opening itself, since a database whose first opening is abandoned gets no stores.
func (s *store) Ready(ctx context.Context) error {
	if s.database != nil {
		return nil
	}
	if s.opening == nil {
		s.opening = make(chan struct{})
		go func() {
			s.database, s.err = openDatabase()
			close(s.opening)
			s.opening = nil
		}()
	}
	select {
	case <-s.opening:
		return s.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// openDatabase makes the database afresh if it finds one with no stores, which holds nothing.
func openDatabase() (*idb.Database, error) {
	storage := js.Global().Get("indexedDB")
	if !storage.Truthy() {
		return nil, errors.ErrUnsupported
	}
	factory, err := idb.WrapFactory(storage)
	if err != nil {
		return nil, err
	}
	database, err := connect(factory)
	if err != nil {
		return nil, err
	}
	if names, err := database.ObjectStoreNames(); err != nil || len(names) > 0 {
		return database, err
	}
	// Requests on one database take their turns, so the new opening waits for the deletion.
	if _, err := factory.DeleteDatabase(databaseName); err != nil {
		return nil, err
	}
	return connect(factory)
}

func connect(factory *idb.Factory) (*idb.Database, error) {
	request, err := factory.Open(context.Background(), databaseName, databaseVersion, func(database *idb.Database, _, _ uint) error {
		for _, name := range allStores {
			if _, err := database.CreateObjectStore(name, idb.ObjectStoreOptions{}); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return request.Await(context.Background())
}

func (s *store) begin(mode idb.TransactionMode) (*idb.Transaction, error) {
	if err := s.Ready(context.Background()); err != nil {
		return nil, err
	}
	transaction, err := s.database.Transaction(mode, allStores[0], allStores[1:]...)
	if err != nil {
		s.database = nil
	}
	return transaction, err
}

// transact issues requests to each store and waits once, since a transaction commits as soon as Go waits.
func (s *store) transact(mode idb.TransactionMode, issue func(name string, in *idb.ObjectStore) error) error {
	transaction, err := s.begin(mode)
	if err != nil {
		// The browser may have closed the database, as when the site's data is cleared.
		if transaction, err = s.begin(mode); err != nil {
			return err
		}
	}
	for _, name := range allStores {
		in, err := transaction.ObjectStore(name)
		if err == nil {
			err = issue(name, in)
		}
		if err != nil {
			return errors.Join(err, transaction.Abort())
		}
	}
	return transaction.Await(context.Background())
}

func (*store) NewBlob(fill func(io.Writer) error) (page.Blob, error) {
	var out blobWriter
	err := fill(&out)
	return openSnapshot(out.blob("")), err
}

func openSnapshot(blob js.Value) *blobFile { return openBlob("snapshot", blob) }

func (s *store) Write(key string, parts page.Record) error {
	values := map[string]js.Value{}
	for name, text := range map[string]string{entryStore: parts.Entry, settingsStore: parts.Settings} {
		if text != "" {
			values[name] = js.ValueOf(text)
		}
	}
	if file, ok := parts.Snapshot.(*blobFile); ok {
		values[snapshotStore], values[handleStore] = file.blob, handlesToJS(parts.Handles)
	}
	return s.transact(idb.TransactionReadWrite, func(name string, in *idb.ObjectStore) (err error) {
		if value, ok := values[name]; ok {
			_, err = in.PutKey(js.ValueOf(key), value)
		}
		return err
	})
}

// Read leaves out a part that is not what it should be.
func (s *store) Read(key string) (page.Record, error) {
	requests := map[string]*idb.Request{}
	if err := s.transact(idb.TransactionReadOnly, func(name string, in *idb.ObjectStore) (err error) {
		requests[name], err = in.Get(js.ValueOf(key))
		return err
	}); err != nil {
		return page.Record{}, err
	}
	record := page.Record{Entry: textOf(requests[entryStore]), Settings: textOf(requests[settingsStore])}
	if blob, _ := requests[snapshotStore].Result(); blob.InstanceOf(js.Global().Get("Blob")) {
		record.Snapshot = openSnapshot(blob)
	}
	if handles, _ := requests[handleStore].Result(); handles.InstanceOf(js.Global().Get("Array")) {
		for i := range handles.Length() {
			record.Handles = append(record.Handles, handle{handles.Index(i)})
		}
	}
	return record, nil
}

func textOf(request *idb.Request) string {
	if value, _ := request.Result(); value.Type() == js.TypeString {
		return value.String()
	}
	return ""
}

func (s *store) Entries() (map[string]string, error) {
	inEntries := func(issue func(in *idb.ObjectStore) error) error {
		return s.transact(idb.TransactionReadOnly, func(name string, in *idb.ObjectStore) error {
			if name != entryStore {
				return nil
			}
			return issue(in)
		})
	}
	var listing *idb.ArrayRequest
	if err := inEntries(func(in *idb.ObjectStore) (err error) {
		listing, err = in.GetAllKeys()
		return err
	}); err != nil {
		return nil, err
	}
	keys, err := listing.Result()
	if err != nil || len(keys) == 0 {
		return nil, err
	}
	requests := make([]*idb.Request, len(keys))
	if err := inEntries(func(in *idb.ObjectStore) (err error) {
		for i := 0; i < len(keys) && err == nil; i++ {
			requests[i], err = in.Get(keys[i])
		}
		return err
	}); err != nil {
		return nil, err
	}
	entries := map[string]string{}
	for i, key := range keys {
		entries[key.String()] = textOf(requests[i])
	}
	return entries, nil
}

func (s *store) Delete(key string) error {
	return s.transact(idb.TransactionReadWrite, func(_ string, in *idb.ObjectStore) error {
		_, err := in.Delete(js.ValueOf(key))
		return err
	})
}
