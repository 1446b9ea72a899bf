package server

import (
	"net"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// maxBody leaves room for a dropped golden file, or some ten thousand ticks.
	maxBody = 4 << 20
	// maxHeader leaves room for the cookies of other programs on localhost.
	maxHeader = 64 << 10
	// A tab makes at most four calls at once, over the six connections that a browser opens.
	maxCalls, maxConnections = 64, 256
	// maxTabs bounds memory. A tab that was let go comes back by itself, from its address and its memo.
	maxTabs = 16
	// tabLife is how long a tab is kept after its last call.
	tabLife = 30 * time.Minute

	maxTransfers = 8
	// pieceSize is well below the 100 MiB at which Jupyter's proxy breaks off an answer.
	pieceSize = 16 << 20
	// ticketLife is how long a download waits for the browser, and its outcome for the view. A hidden tab wakes once a minute.
	ticketLife = 5 * time.Minute
)

var (
	errTooLarge = refusal{http.StatusRequestEntityTooLarge, "That is more than the 4 MiB that the server takes in one request."}
	errTooMany  = refusal{http.StatusTooManyRequests, "The server has too much in hand. Try again in a moment."}
)

// connections keeps to maxConnections by closing the one that has waited longest for a request,
// so that a stranger's silent connections cannot lock the owner out.
type connections struct {
	lock    sync.Mutex
	open    int
	waiting []net.Conn
}

func (c *connections) track(conn net.Conn, state http.ConnState) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.waiting = slices.DeleteFunc(c.waiting, func(other net.Conn) bool { return other == conn })
	switch state {
	case http.StateNew:
		c.open++
		c.waiting = append(c.waiting, conn)
		if c.open > maxConnections {
			_ = c.waiting[0].Close() // Its own goroutine sees that, and ends.
			c.waiting = c.waiting[1:]
		}
	case http.StateIdle:
		c.waiting = append(c.waiting, conn)
	case http.StateClosed:
		c.open--
	}
}
