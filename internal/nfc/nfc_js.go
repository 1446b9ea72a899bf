// Package nfc gives text in Unicode's composed form.
package nfc

import "syscall/js"

// String returns the composed form of a text. The browser has the tables, so the page need not carry them.
func String(text string) string {
	return js.Global().Get("String").New(text).Call("normalize").String()
}
