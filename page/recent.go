package page

import (
	"context"
	"time"

	"github.com/podium-ml/podium/internal/human"
)

// Recent is a line in the list of saved workspaces.
type Recent struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	About string `json:"about"`
	Size  string `json:"size"`
	When  string `json:"when"`
	// Deleted keeps its place in the list until the tab closes, so that it can be brought back and no other line moves.
	Deleted bool `json:"deleted"`
}

// Recent lists the saved workspaces, the latest first. The list is empty where there is no storage.
func (l *Library) Recent(ctx context.Context) []Recent {
	entries, deleted, _ := l.entries(ctx, true)
	lines := make([]Recent, len(entries))
	for i, e := range entries {
		lines[i] = Recent{e.Key, e.Name, e.About, human.Bytes(e.Size), time.UnixMilli(e.Saved).Format("2 Jan 2006, 15:04"), deleted[e.Key]}
	}
	return lines
}

// Delete removes saved workspaces from the store.
func (l *Library) Delete(ctx context.Context, keys []string) error {
	return l.each(ctx, keys, func(key string) error {
		record, err := l.store.Read(key)
		if err == nil && record.Entry != "" {
			l.deleted[key] = record
		}
		return l.store.Delete(key)
	})
}

// Undelete puts back workspaces that this tab deleted.
func (l *Library) Undelete(ctx context.Context, keys []string) error {
	return l.each(ctx, keys, func(key string) error {
		err := l.store.Write(key, l.deleted[key])
		if err == nil {
			delete(l.deleted, key)
		}
		return err
	})
}

func (l *Library) each(ctx context.Context, keys []string, work func(key string) error) error {
	return l.use(ctx, func() error {
		for _, key := range keys {
			if work(key) != nil {
				return errNoStore
			}
		}
		return nil
	})
}
