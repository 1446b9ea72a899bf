// Package archive hands a choice of checkpoints over: as a manifest, a zip or a copy.
package archive

import (
	"context"

	"github.com/podium-ml/podium/archive/manifest"
	"github.com/podium-ml/podium/engine"
)

type (
	// Bundle is the chosen files and the documents that explain them.
	Bundle = engine.Bundle
	// ZipPart is a stretch of a zip.
	ZipPart = engine.ZipPart
	// Destination is a folder to copy into.
	Destination = engine.Destination
)

// These are moving to package manifest.
const (
	ManifestName = manifest.Name
	MaxManifest  = manifest.MaxSize
)

// These are moving to package manifest.
var (
	ErrNotManifest = manifest.ErrNotManifest
	ParseManifest  = manifest.Parse
)

// Describe returns the manifest of a choice.
func Describe(ctx context.Context, r *engine.Result) (*manifest.Manifest, error) {
	return r.Manifest(ctx)
}

// NewBundle gathers what is to be handed over.
func NewBundle(ctx context.Context, r *engine.Result) (*Bundle, error) { return r.Bundle(ctx) }

// Unchecksummed returns the bundle if some of its CRCs are still unknown and it is no larger than limit, or else nil.
func Unchecksummed(ctx context.Context, r *engine.Result, limit int64) (*Bundle, error) {
	return r.Unchecksummed(ctx, limit)
}
