//go:build !js

// Package nfc gives text in Unicode's composed form.
package nfc

import "golang.org/x/text/unicode/norm"

// String returns the composed form of a text.
func String(text string) string { return norm.NFC.String(text) }
