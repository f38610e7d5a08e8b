package gotrace

import (
	"fmt"
	"path"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A handle is a *Template: one name in a set.
type handle struct {
	set  ref // the call that makes it
	name string
}

// nameless starts the name of a template whose real name is not known. No template can call it.
const nameless = "\x00"

func isNameless(name string) bool { return strings.HasPrefix(name, nameless) }

// handles returns the templates that a value may be.
func (t *tracer) handles(r ref) choice[handle] {
	return follow(t, r, func(origin ref) choice[handle] {
		call, ok := origin.value.(*ssa.Call)
		if !ok {
			_, isNil := origin.value.(*ssa.Const)
			return choice[handle]{unknown: !isNil}
		}
		switch name := apiName(call); {
		case name == "New" && !isMethodCall(call):
			return one(handle{origin, t.nameIn(origin)})
		case name == "New", name == "Lookup":
			return flatMap(t.handles(origin.arg(0)), func(h handle) choice[handle] { return one(handle{h.set, t.nameIn(origin)}) })
		case name == "Clone":
			return flatMap(t.handles(origin.arg(0)), func(h handle) choice[handle] { return one(handle{origin, h.name}) })
		case name == "ParseFiles", name == "ParseGlob", name == "ParseFS":
			if files, _ := t.filesOf(origin); files != nil {
				return one(handle{origin, path.Base(files[0].name)})
			}
			return one(handle{origin, namelessFor(origin)})
		}
		return choice[handle]{unknown: true}
	})
}

// nameIn returns the name that is the last argument of a call.
func (t *tracer) nameIn(call ref) string {
	if names := t.strings(call.arg(-1)); names.isSingle() {
		return names.known[0]
	}
	return namelessFor(call)
}

func namelessFor(call ref) string { return fmt.Sprint(nameless, call.value.Pos()) }
