package gotrace

import (
	"go/ast"
	"go/types"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/source"
)

// A folder is where a program looks for files.
type folder struct {
	dir   string // that of a package
	below string // with slashes
	// embedding is set if only the files that it embeds are there.
	embedding *embedding
	// isWorking is set for the working directory, which may be dir or any folder above it in the module.
	isWorking bool
}

// An embedding is the //go:embed comments of a variable.
type embedding struct {
	dir      string
	patterns []string
}

func (s *sources) noteEmbeds(d *ast.GenDecl, info *types.Info) {
	for _, spec := range d.Specs {
		variable, ok := spec.(*ast.ValueSpec)
		if !ok {
			continue
		}
		var patterns []string
		for _, doc := range []*ast.CommentGroup{d.Doc, variable.Doc} {
			for i := 0; doc != nil && i < len(doc.List); i++ {
				if directive, ok := ast.ParseDirective(doc.List[i].Slash, doc.List[i].Text); ok && directive.Tool == "go" && directive.Name == "embed" {
					args, _ := directive.ParseArgs() // the package compiles
					for _, arg := range args {
						patterns = append(patterns, arg.Arg)
					}
				}
			}
		}
		if patterns != nil {
			s.embeds[info.Defs[variable.Names[0]]] = &embedding{filepath.Dir(s.position(d.Pos()).Filename), patterns}
		}
	}
}

// embedded returns nil for all but the address of a variable that embeds files.
func (s *sources) embedded(v ssa.Value) *embedding {
	if global, ok := v.(*ssa.Global); ok {
		return s.embeds[global.Object()]
	}
	return nil
}

// has reports whether a file is embedded, by its own name or by that of a folder above it.
func (e *embedding) has(name string) bool {
	return slices.ContainsFunc(e.patterns, func(pattern string) bool {
		pattern, all := strings.CutPrefix(pattern, "all:")
		for at := name; at != "." && at != "/"; at = path.Dir(at) {
			if matches, _ := path.Match(pattern, at); matches {
				return true
			}
			if !all && strings.ContainsAny(path.Base(at)[:1], "._") {
				break
			}
		}
		return false
	})
}

func (s *sources) workingFolder(call ref) folder {
	return folder{dir: filepath.Dir(s.position(call.value.Pos()).Filename), isWorking: true}
}

type glob struct {
	folder
	pattern string
}

// A match is a file, by the name that the program has for it and by its place on disk.
type match struct{ name, file string }

// glob returns the files that match a pattern. It returns none if they leave the module, or if the working directory matters.
func (s *sources) glob(f folder, pattern string) []match {
	key := glob{f, pattern}
	if _, seen := s.globs[key]; !seen && !path.IsAbs(pattern) {
		s.globs[key] = f.glob(path.Join(f.below, pattern))
	}
	return s.globs[key]
}

func (f folder) glob(pattern string) (found []match) {
	dirs := foldersUpToModule(f.dir)
	module := dirs[len(dirs)-1]
	if !f.isWorking {
		dirs = dirs[:1]
	}
	for _, dir := range dirs {
		names, _ := fs.Glob(os.DirFS(module), path.Join(checkout.Relative(module, dir), pattern))
		var here []match
		for _, name := range names {
			file := filepath.Join(module, name)
			if f.embedding == nil || f.embedding.has(checkout.Relative(dir, file)) {
				here = append(here, match{checkout.Relative(filepath.Join(dir, f.below), file), file})
			}
		}
		if here != nil && found != nil {
			return nil
		}
		found = append(found, here...)
	}
	inModule := checkout.Folder(module)
	if len(found) > maxFiles || slices.ContainsFunc(found, func(m match) bool { return inModule.Check(m.file) != nil }) {
		return nil
	}
	return found
}

// foldersUpToModule returns a folder and those above it, up to that of its go.mod. Outside a module, it returns only the folder.
func foldersUpToModule(dir string) []string {
	dirs := []string{dir}
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, "go.mod")); err == nil {
			return dirs
		}
		dirs = append(dirs, filepath.Dir(at))
	}
	return dirs[:1]
}

// read returns nil unless a name leads to just one file.
func (s *sources) read(f folder, name string) *source.File {
	if found := s.glob(f, strings.TrimPrefix(name, "all:")); len(found) == 1 {
		return s.file(found[0].file)
	}
	return nil
}
