package gotrace

import (
	"go/constant"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/chartvet/chartvet/internal/source"
)

// strings returns the names or paths that a value may be.
func (t *tracer) strings(r ref) choice[string] {
	return follow(t, r, func(origin ref) choice[string] {
		switch v := origin.value.(type) {
		case *ssa.Const:
			if v.Value != nil && v.Value.Kind() == constant.String {
				return one(constant.StringVal(v.Value))
			}
		case *ssa.BinOp:
			if v.Op == token.ADD {
				return t.combine([]ref{origin.with(v.X), origin.with(v.Y)}, func(parts []string) string { return parts[0] + parts[1] })
			}
		}
		switch qualifiedName(origin.value) {
		case "path.Join", "path/filepath.Join":
			if parts, ok := t.list(origin.arg(0)); ok {
				return t.combine(parts, func(parts []string) string { return path.Join(parts...) })
			}
		case "fmt.Sprintf":
			return t.sprintf(origin)
		case "path.Base", "path/filepath.Base":
			return t.combine([]ref{origin.arg(0)}, func(parts []string) string { return path.Base(parts[0]) })
		}
		return choice[string]{unknown: true}
	})
}

// sprintf knows only %s and %v, with strings.
func (t *tracer) sprintf(call ref) choice[string] {
	args, ok := t.list(call.arg(1))
	formats := t.strings(call.arg(0))
	if !ok || !formats.isSingle() {
		return choice[string]{unknown: true}
	}
	literal := strings.Split(strings.ReplaceAll(formats.known[0], "%v", "%s"), "%s")
	for i, arg := range args {
		boxed, isBoxed := arg.value.(*ssa.MakeInterface)
		if !isBoxed || !types.Identical(boxed.X.Type(), types.Typ[types.String]) {
			return choice[string]{unknown: true}
		}
		args[i].value = boxed.X
	}
	if len(literal) != len(args)+1 || strings.Contains(strings.Join(literal, ""), "%") {
		return choice[string]{unknown: true}
	}
	return t.combine(args, func(parts []string) string {
		for i := range parts {
			parts[i] = literal[i] + parts[i]
		}
		return strings.Join(parts, "") + literal[len(parts)]
	})
}

// combine applies f to values that can each be only one string.
func (t *tracer) combine(values []ref, f func([]string) string) choice[string] {
	if parts, ok := t.singleStrings(values); ok {
		if joined := f(parts); len(joined) <= int(maxTemplateSize) {
			return one(joined)
		}
	}
	return choice[string]{unknown: true}
}

func (t *tracer) singleStrings(values []ref) (all []string, ok bool) {
	ok = true
	for _, r := range values { // all are followed, to see whether any comes from a caller
		some := t.strings(r)
		all, ok = append(all, some.known...), ok && some.isSingle()
	}
	return all, ok
}

// texts returns the templates that a string or a []byte may be, with the places where they are written. use is where the value is needed.
func (t *tracer) texts(r ref, use token.Pos) choice[*source.File] {
	return follow(t, r, func(origin ref) choice[*source.File] {
		switch v := origin.value.(type) {
		case *ssa.Const:
			if v.Value != nil && v.Value.Kind() == constant.String {
				return ifKnown(t.literal(constant.StringVal(v.Value), origin.frame.fn, use))
			}
		case *ssa.Convert:
			if isText(v.X.Type()) {
				return t.texts(origin.with(v.X), use)
			}
		case *ssa.BinOp:
			if left, right := t.texts(origin.with(v.X), v.Pos()), t.texts(origin.with(v.Y), v.Pos()); left.isSingle() && right.isSingle() {
				return ifKnown(t.join(left.known[0], right.known[0]))
			}
		case *ssa.Global:
			if e := t.embedded(v); e != nil {
				return ifKnown(t.read(folder{dir: e.dir}, e.patterns[0]))
			}
		case *ssa.Call:
			return t.textsOfCall(origin)
		}
		return choice[*source.File]{unknown: true}
	})
}

func isText(t types.Type) bool {
	return slices.Contains([]string{"string", "[]byte", "[]uint8"}, t.Underlying().String())
}

func (t *tracer) textsOfCall(call ref) choice[*source.File] {
	var folders choice[folder]
	switch qualifiedName(call.value) {
	case "strings.TrimSpace": // white space makes no difference to the check
		return t.texts(call.arg(0), call.value.Pos())
	case "os.ReadFile", "io/ioutil.ReadFile":
		folders = one(t.workingFolder(call))
	case "(embed.FS).ReadFile", "io/fs.ReadFile":
		folders = t.folders(call.arg(0))
	default:
		return choice[*source.File]{unknown: true}
	}
	return flatMap(t.strings(call.arg(-1)), func(name string) choice[*source.File] {
		return flatMap(folders, func(f folder) choice[*source.File] { return ifKnown(t.read(f, name)) })
	})
}

func ifKnown(file *source.File) choice[*source.File] {
	if file == nil {
		return choice[*source.File]{unknown: true}
	}
	return one(file)
}

// folders returns the file systems that a value may be.
func (t *tracer) folders(r ref) choice[folder] {
	return follow(t, r, func(origin ref) choice[folder] {
		if boxed, ok := origin.value.(*ssa.MakeInterface); ok {
			return t.folders(origin.with(boxed.X))
		}
		if e := t.embedded(origin.value); e != nil {
			return one(folder{dir: e.dir, embedding: e})
		}
		var outer choice[folder]
		switch qualifiedName(origin.value) {
		case "io/fs.Sub":
			outer = t.folders(origin.arg(0))
		case "os.DirFS":
			outer = one(t.workingFolder(origin))
		default:
			return choice[folder]{unknown: true}
		}
		return flatMap(t.strings(origin.arg(-1)), func(name string) choice[folder] {
			return flatMap(outer, func(f folder) choice[folder] {
				if f.below = path.Join(f.below, name); strings.HasPrefix(name, "/") {
					return choice[folder]{unknown: true}
				}
				return one(f)
			})
		})
	})
}
