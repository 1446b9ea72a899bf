package page

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
)

// Method is a row of Methods. Its exported fields describe it to the view, whose types are generated from them.
type Method struct {
	Params, Value reflect.Type
	Beside        Beside

	// lockless marks a method that leaves the session alone.
	long, browserOnly, ranked, lockless bool
	run                                 func(c call, params []byte) (Answer, error)
}

// Beside says which field of an Answer is set beside its value.
type Beside int

// What may come beside a value.
const (
	WithNothing Beside = iota
	WithHandles
	WithBuffer
	WithMedia
	WithDownload
)

// call is what a method works with. It holds the endpoint's lock.
type call struct {
	*Session
	ctx      context.Context //nolint:containedctx // It lasts as long as the call.
	endpoint *Endpoint
	browser  Browser
}

// none stands for no parameters, or no value.
type none struct{}

var errBadParams = errors.New("the parameters of that call are not valid")

// method decodes parameters of type P. The answer's value is a V.
func method[V, P any](beside Beside, run func(call, P) (Answer, error)) Method {
	return Method{Params: reflect.TypeFor[P](), Value: reflect.TypeFor[V](), Beside: beside, run: func(c call, text []byte) (Answer, error) {
		var params P
		if json.Unmarshal(text, &params) != nil {
			return Answer{}, errBadParams
		}
		return run(c, params)
	}}
}

// redrawing makes a method that changes the session, and answers with the screen.
func redrawing[P any](change func(call, P) error) Method {
	return method[Screen](WithHandles, func(c call, params P) (Answer, error) {
		if err := change(c, params); err != nil {
			return Answer{}, err
		}
		return c.screen()
	})
}

// screen goes on after a Cancel, since the change before it has been made.
func (c call) screen() (Answer, error) {
	screen, err := c.Screen(context.WithoutCancel(c.ctx))
	return Answer{Value: screen, Handles: c.Reconnectable()}, err
}

// asking makes a method of a question to the session.
func asking[P, V any](ask func(*Session, P) V) Method {
	return method[V](WithNothing, func(c call, params P) (Answer, error) { return Answer{Value: ask(c.Session, params)}, nil })
}

// downloading makes a method that prepares a file, which the transport then has written.
func downloading[P any](prepare func(call, P) (*Download, error)) Method {
	return long(ranked(method[Delivery](WithDownload, func(c call, params P) (Answer, error) {
		download, err := prepare(c, params)
		return Answer{Download: download}, err
	})))
}

// long marks a method that shows progress.
func long(m Method) Method {
	m.long = true
	return m
}

// ranked marks a method that acts on the ranking.
func ranked(m Method) Method {
	m.ranked = true
	return m
}

// browserOnly marks a method that is about the browser's own files or storage.
func browserOnly(m Method) Method {
	m.browserOnly = true
	return m
}
