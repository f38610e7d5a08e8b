package gotrace

import (
	"go/types"
	"maps"

	"golang.org/x/tools/go/ssa"

	"github.com/chartvet/chartvet/internal/goprogram"
	"github.com/chartvet/chartvet/internal/source"
)

// funcs returns the signatures in a FuncMap, and whether it may have more.
func (t *tracer) funcs(r ref) (signatures map[string]*types.Signature, more bool) {
	maps := t.origins(r)
	signatures, more = map[string]*types.Signature{}, maps.unknown
	for _, m := range maps.known {
		if _, isNil := m.value.(*ssa.Const); isNil {
			continue
		}
		byName, complete := t.entries(m)
		more = more || !complete
		for name, functions := range byName {
			for _, function := range functions {
				addFunc(signatures, name, t.signatureOf(function))
			}
		}
	}
	return signatures, more
}

// addFunc leaves the signature unknown if a name has several.
func addFunc(to map[string]*types.Signature, name string, signature *types.Signature) {
	if other, seen := to[name]; seen && (other == nil || signature == nil || !types.Identical(other, signature)) {
		signature = nil
	}
	to[name] = signature
}

func (t *tracer) signatureOf(function ref) *types.Signature {
	if found := t.boxed(function); found.isSingle() && found.known[0].value != nil {
		signature, _ := found.known[0].value.Type().Underlying().(*types.Signature)
		return signature
	}
	return nil
}

func (a *assembly) addFuncs(layer []change) {
	own := map[string]*types.Signature{}
	for _, c := range layer {
		a.MoreFuncs = a.MoreFuncs || c.aspect&ofFuncs != 0 && c.isPartial
		for name, signature := range c.funcs {
			addFunc(own, name, signature)
		}
	}
	for name, signature := range own { // a clone may or may not have got its own when it runs
		addFunc(a.Funcs, name, signature)
	}
}

// noteLateFuncs notes the functions that a set surely lacks when a call parses a file, and that it gets afterwards.
func (a *assembly) noteLateFuncs(file *source.File, parsing change, layer []change) {
	early, late := maps.Clone(a.earlyFuncs), []change(nil)
	for _, c := range layer {
		switch {
		case c.aspect&ofFuncs == 0:
		case precedes(parsing.call, c.call):
			late = append(late, c)
		case c.isPartial:
			return
		default:
			maps.Copy(early, c.funcs)
		}
	}
	for _, c := range late {
		for name := range c.funcs {
			if _, known := early[name]; !known && !a.mayHaveEarlyFuncs {
				a.LateFuncs[goprogram.FuncOf{File: file, Name: name}] = a.spanOf(c.call.call())
			}
		}
	}
}
