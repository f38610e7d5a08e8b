package gotrace

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// item visits what may be read from a list.
func (s *search) item(list ref, at *ssa.IndexAddr) {
	items, _ := s.list(list)
	position, isFixed := at.Index.(*ssa.Const)
	switch f, w := list.frame, &s.watch; {
	case isFixed && position.Int64() < int64(len(items)):
		items = items[position.Int64():][:1]
	case f.loop == at && f.item < len(items):
		items = items[f.item:][:1]
	case f.loop == nil && len(items) > 1 && w.frame.find(f.fn) == f:
		w.loop, w.loopIn, w.items = at, f, len(items)
	}
	s.visitAll(items)
}

// list returns the items of a slice or an array in order, and whether those are all and are all there.
func (t *tracer) list(r ref) (items []ref, complete bool) {
	found := follow(t, r, func(origin ref) choice[*[]ref] {
		if items, ok := t.itemsOf(origin); ok {
			return one(&items)
		}
		return choice[*[]ref]{unknown: true}
	})
	if !found.isSingle() {
		return nil, false
	}
	return *found.known[0], true
}

func (t *tracer) itemsOf(origin ref) (items []ref, complete bool) {
	switch v := origin.value.(type) {
	case *ssa.Const:
		return nil, true
	case *ssa.Slice:
		if v.Low == nil && v.High == nil {
			return t.list(origin.with(v.X))
		}
	case *ssa.Alloc:
		return literalItems(origin, v)
	case *ssa.Call:
		switch qualifiedName(v) {
		case "path/filepath.Glob":
			return t.matches(origin, one(t.workingFolder(origin)))
		case "io/fs.Glob":
			return t.matches(origin, t.folders(origin.arg(0)))
		case "append":
			first, ok := t.list(origin.arg(0))
			second, okToo := t.list(origin.arg(1))
			return slices.Concat(first, second), ok && okToo && len(first)+len(second) <= maxFiles
		}
	}
	return nil, false
}

// literalItems reads an array that has one write to each element.
func literalItems(origin ref, array *ssa.Alloc) (items []ref, complete bool) {
	shape, ok := pointee(array.Type()).Underlying().(*types.Array)
	if !ok || shape.Len() > maxFiles {
		return nil, false
	}
	items = make([]ref, shape.Len())
	for _, use := range *array.Referrers() {
		element, ok := use.(*ssa.IndexAddr)
		if !ok {
			continue
		}
		for _, use := range *element.Referrers() {
			if store, ok := use.(*ssa.Store); ok && store.Addr == element {
				position, ok := element.Index.(*ssa.Const)
				if !ok || items[position.Int64()].value != nil {
					return nil, false
				}
				items[position.Int64()] = origin.with(store.Val)
			}
		}
	}
	if slices.Contains(items, ref{}) {
		return nil, false
	}
	return items, true
}

// matches returns the result of a call of Glob, as constants.
func (t *tracer) matches(call ref, folders choice[folder]) (items []ref, complete bool) {
	patterns := t.strings(call.arg(-1))
	if !patterns.isSingle() || !folders.isSingle() {
		return nil, false
	}
	for _, m := range t.glob(folders.known[0], patterns.known[0]) {
		items = append(items, call.with(ssa.NewConst(constant.MakeString(m.name), types.Typ[types.String])))
	}
	return items, items != nil
}
