// Package typescript declares Go types in TypeScript, as encoding/json writes them.
//
// A slice or a map is declared as never null, so the Go side sends an empty one.
package typescript

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Declarations collects the named types that the types it is asked about are made of.
type Declarations struct {
	opaque []reflect.Type
	// owners holds the Go type that each name stands for, and texts its declaration.
	owners, texts map[string]string
	// argument is the type that T stands for, while a generic type is being declared.
	argument string
	err      error
}

// New starts with no declarations. The opaque types are not looked into.
func New(opaque ...reflect.Type) *Declarations {
	return &Declarations{opaque: opaque, owners: map[string]string{}, texts: map[string]string{}}
}

// Text returns all declarations, by name.
func (d *Declarations) Text() (string, error) {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(d.texts)) {
		text.WriteString(d.texts[name] + "\n\n")
	}
	return text.String(), d.err
}

// Of returns the TypeScript for a type, and declares what that refers to.
func (d *Declarations) Of(t reflect.Type) string {
	switch {
	case slices.Contains(d.opaque, t):
		return "unknown"
	case t.Kind() == reflect.Struct && t.NumField() == 0:
		return "null"
	case t.PkgPath() == "":
		return d.shape(t)
	case fullName(t) == d.argument:
		return "T"
	case strings.Contains(t.Name(), "["):
		return d.generic(t)
	}
	return d.declare(t, t.Name(), "")
}

// generic declares a type with one parameter, of which reflection shows only instances.
func (d *Declarations) generic(t reflect.Type) string {
	name, argument, _ := strings.Cut(strings.TrimSuffix(t.Name(), "]"), "[")
	for field := range t.Fields() {
		inner := field.Type
		for inner.Kind() == reflect.Slice && inner.Name() == "" {
			inner = inner.Elem()
		}
		if fullName(inner) == argument {
			return d.declare(t, name, argument) + "<" + d.Of(inner) + ">"
		}
	}
	d.failf("%s has no field of its parameter's type", t)
	return ""
}

func (d *Declarations) declare(t reflect.Type, name, argument string) string {
	owner := t.PkgPath() + "." + name
	if known, taken := d.owners[name]; taken {
		if known != owner {
			d.failf("%s and %s have the same name", known, owner)
		}
		return name
	}
	defer func(outer string) { d.argument = outer }(d.argument)
	d.owners[name], d.argument = owner, argument
	head := name
	if argument != "" {
		head += "<T>"
	}
	if t.Kind() == reflect.Struct {
		d.texts[name] = fmt.Sprintf("export interface %s %s", head, d.shape(t))
		return name
	}
	values, err := constantsOf(t)
	d.err = errors.Join(d.err, err)
	d.texts[name] = fmt.Sprintf("export type %s = %s;", head, cmp.Or(strings.Join(values, " | "), d.shape(t)))
	return name
}

// shape returns what a type is made of, whatever its name.
func (d *Declarations) shape(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.String:
		return "string"
	case kind >= reflect.Int && kind <= reflect.Float64:
		return "number"
	case kind == reflect.Pointer:
		return d.Of(t.Elem()) + " | null"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Pointer:
		return "(" + d.Of(t.Elem()) + ")[]"
	case kind == reflect.Slice:
		return d.Of(t.Elem()) + "[]"
	case kind == reflect.Array:
		return "[" + strings.Join(slices.Repeat([]string{d.Of(t.Elem())}, t.Len()), ", ") + "]"
	case kind == reflect.Map:
		return "Record<string, " + d.Of(t.Elem()) + ">"
	case kind == reflect.Struct:
		return "{\n" + d.fields(t) + "}"
	}
	d.failf("%s has no form in JSON", t)
	return ""
}

func (d *Declarations) fields(t reflect.Type) string {
	var text strings.Builder
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.IsExported() || field.Anonymous || name == "-" {
			continue
		}
		optional := ""
		if strings.Contains(options, "omit") {
			optional = "?"
		}
		fmt.Fprintf(&text, "  %s%s: %s;\n", cmp.Or(name, field.Name), optional, d.Of(field.Type))
	}
	return text.String()
}

func (d *Declarations) failf(format string, args ...any) {
	d.err = errors.Join(d.err, fmt.Errorf(format, args...))
}
