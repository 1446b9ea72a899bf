package server

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/podium-ml/podium/archive"
	"github.com/podium-ml/podium/page"
)

// Transfer is how far a download has got. A browser's own download can carry no token, so the call that prepares
// it answers with a ticket, which is good once.
type Transfer struct {
	// Ready says that the first bytes are there. What goes wrong before is told without a broken download.
	Ready bool `json:"ready"`
	// Ended is set with Delivery, or else with Failure, which is "" after a Cancel.
	Ended    bool           `json:"ended"`
	Delivery *page.Delivery `json:"delivery"`
	Failure  string         `json:"failure"`
}

var (
	errNotFetched = errors.New("the browser did not come for the download")
	errStopped    = errors.New("the download was stopped in the browser, or its connection broke")
	errNoTicket   = refusal{http.StatusNotFound, "That download is over. Ask for it again on the page."}
)

// transfers holds the downloads, by ticket.
type transfers struct {
	lock     sync.Mutex
	byTicket map[string]*transfer
	running  int
}

// transfer is the page.Output of one download: a pipe to the request that fetches it.
type transfer struct {
	download *page.Download
	from     *io.PipeReader
	to       *io.PipeWriter
	written  int64

	lock  sync.Mutex
	state Transfer
	// size is 0 where it is not known ahead.
	size    int64
	fetched bool
	// patience aborts a download that is ready, and that the browser does not come for.
	patience *time.Timer
}

// start begins to write a download, and returns its ticket.
func (all *transfers) start(t *tab, download *page.Download) (string, error) {
	all.lock.Lock()
	defer all.lock.Unlock()
	if all.running == maxTransfers {
		return "", errTooMany
	}
	ticket, tr := rand.Text(), &transfer{download: download}
	tr.from, tr.to = io.Pipe()
	all.byTicket[ticket] = tr
	all.running++
	go func() {
		tr.run(t)
		all.change(func() { all.running-- })
		time.AfterFunc(ticketLife, func() { all.change(func() { delete(all.byTicket, ticket) }) })
	}()
	return ticket, nil
}

func (all *transfers) change(work func()) {
	all.lock.Lock()
	defer all.lock.Unlock()
	work()
}

func (all *transfers) find(ticket string) (*transfer, error) {
	all.lock.Lock()
	defer all.lock.Unlock()
	if tr := all.byTicket[ticket]; tr != nil {
		return tr, nil
	}
	return nil, errNoTicket
}

func (all *transfers) state(ticket string) (Transfer, error) {
	tr, err := all.find(ticket)
	if err != nil {
		return Transfer{}, err
	}
	tr.lock.Lock()
	defer tr.lock.Unlock()
	return tr.state, nil
}

func (tr *transfer) run(t *tab) {
	notes, err := t.Write(tr.download, tr)
	tr.to.CloseWithError(err)
	end := Transfer{Ended: true}
	if err != nil {
		end.Failure = t.Explain(err)
	} else {
		end.Delivery = new(page.Handed(tr.download.Name, tr.written, notes))
	}
	tr.lock.Lock()
	defer tr.lock.Unlock()
	// The ended transfer lingers for the view, and must not keep a closed tab's workspace in memory.
	tr.state, tr.download = end, nil
}

// Abort frees a Write that is waiting for the browser.
func (tr *transfer) Abort(cause error) { tr.from.CloseWithError(cause) }

func (tr *transfer) Write(data []byte) (int, error) {
	tr.lock.Lock()
	if !tr.state.Ready {
		tr.state.Ready = true
		tr.patience = time.AfterFunc(ticketLife, func() { tr.Abort(errNotFetched) })
	}
	tr.lock.Unlock()
	n, err := tr.to.Write(data)
	tr.written += int64(n)
	return n, err
}

func (tr *transfer) Zip(ctx context.Context, bundle *archive.Bundle) error {
	size, err := bundle.ZipSize(ctx)
	if err != nil {
		return err
	}
	tr.lock.Lock()
	tr.size = size
	tr.lock.Unlock()
	return bundle.StreamZip(ctx, tr)
}

// piece returns the next stretch of a download, which is empty at its end. It spends the ticket for all but calls.
func (all *transfers) piece(ticket string) (page.Answer, error) {
	tr, err := all.find(ticket)
	if err != nil {
		return page.Answer{}, err
	}
	tr.claim()
	// A failure ends the pieces too, and the transfer's state tells of it.
	data, _ := io.ReadAll(io.LimitReader(tr.from, pieceSize))
	tr.lock.Lock()
	defer tr.lock.Unlock()
	if tr.patience != nil {
		tr.patience.Reset(ticketLife)
	}
	return page.Answer{Media: []page.Medium{{Type: "application/octet-stream", Data: data}}}, nil
}

// claim spends the ticket.
func (tr *transfer) claim() (download *page.Download, size int64, ok bool) {
	tr.lock.Lock()
	defer tr.lock.Unlock()
	if !tr.state.Ready || tr.fetched {
		return nil, 0, false
	}
	tr.fetched = true
	tr.patience.Stop()
	return tr.download, tr.size, true
}

func (s *Server) download(w http.ResponseWriter, r *http.Request, ticket string) error {
	if err := s.guard.checkOrigin(r); err != nil {
		return err
	}
	if r.Method != http.MethodGet {
		return errWrongMethod
	}
	tr, err := s.transfers.find(ticket)
	if err != nil {
		return err
	}
	if err := takeTime(w); err != nil {
		return err
	}
	download, size, ok := tr.claim()
	if !ok {
		return errNoTicket
	}
	w.Header().Set("Content-Type", download.MediaType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": download.Name}))
	if size > 0 {
		w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
	}
	if _, err := io.Copy(w, tr.from); err != nil {
		tr.Abort(errStopped)
		// Breaking the connection is the only way left to tell the browser that the file is not whole.
		panic(http.ErrAbortHandler)
	}
	return nil
}
