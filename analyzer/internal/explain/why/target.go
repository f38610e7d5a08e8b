package why

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/internal/near"
	"github.com/chartvet/chartvet/internal/source"
)

// A Target is what is asked about: a line, the resources of a file, those of a kind, or a value.
type Target struct {
	Text       string
	File       *source.File
	Line       source.Span // zero unless a line is asked about
	Kind, Name string
	// Value is the path of the value that it names unless it is a kind. It is nil if it cannot be one.
	Value []string
}

// ParseTarget reads a kind, Kind/name, a template file, file:line or the path of a value.
func ParseTarget(text string, p *eval.Program) (Target, error) {
	t := Target{Text: text}
	path, number := text, ""
	if i := strings.LastIndexByte(text, ':'); i >= 0 && strings.Trim(text[i+1:], "0123456789") == "" {
		path, number = text[:i], text[i+1:]
	}
	if t.File = findFile(strings.TrimPrefix(path, "./"), p); t.File == nil {
		if t.Kind, t.Name, _ = strings.Cut(text, "/"); !notAValue.MatchString(text) {
			t.Value = strings.Split(strings.TrimPrefix(text, ".Values."), ".")
		}
		return t, nil
	}
	if number != "" {
		line, err := strconv.Atoi(number)
		if last := t.File.Line(len(t.File.Text)).Line(); err != nil || line < 1 || line > last {
			return t, fmt.Errorf("%s has no line %s", t.File.Path, number)
		}
		t.Line = t.File.Line(line)
	}
	return t, nil
}

var notAValue = regexp.MustCompile(`[/:]|\.(ya?ml|tpl|txt)$|^$`)

func files(p *eval.Program) (all []*source.File) {
	for _, d := range p.Definitions {
		if !slices.Contains(all, d.File) {
			all = append(all, d.File)
		}
	}
	// The chart's own file comes before a subchart's of the same name.
	slices.SortFunc(all, func(a, b *source.File) int {
		if depth := strings.Count(a.Path, "/") - strings.Count(b.Path, "/"); depth != 0 {
			return depth
		}
		return strings.Compare(a.Path, b.Path)
	})
	return all
}

func findFile(path string, p *eval.Program) *source.File {
	for _, file := range files(p) {
		if strings.HasSuffix("/"+file.Path, "/"+path) {
			return file
		}
	}
	return nil
}

func (t Target) covers(r *objects.Resource) bool {
	if t.File != nil {
		return r.Entry.File == t.File || r.Forms[0].KindAt.File == t.File
	}
	return strings.EqualFold(r.Kind, t.Kind)
}

func (t Target) resembles(r *objects.Resource) bool {
	return near.Name(t.Kind, []string{r.Kind}) != "" || strings.Contains(strings.ToLower(r.Kind), t.Kind)
}

// isNamed allows the release's name to be left out.
func (t Target) isNamed(names []string, release string) bool {
	return t.Name == "" || slices.Contains(names, t.Name) || slices.Contains(names, release+"-"+t.Name)
}

// maxListed is how many other targets an error offers.
const maxListed = 12

// unknown returns the error for a target that matches nothing. named lists the objects of its kind.
func (t Target) unknown(p *eval.Program, resources []*objects.Resource, named []string) error {
	if t.File != nil {
		return fmt.Errorf("%s emits no resource whose kind is known; ask about one of its lines, as %s:1", t.File.Path, t.Text)
	}
	candidates := named
	if candidates == nil {
		for _, r := range resources {
			candidates = append(candidates, r.Kind)
		}
	}
	if strings.Contains(t.Text, ".") && named == nil {
		candidates = nil
		for _, file := range files(p) {
			candidates = append(candidates, file.Path[max(0, strings.Index(file.Path, "templates/")):])
		}
	}
	slices.Sort(candidates)
	candidates = slices.Compact(candidates)
	asked, _, _ := strings.Cut(t.Text[strings.LastIndex(t.Text, "/")+1:], ":")
	similar := slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool {
		last := candidate[strings.LastIndex(candidate, "/")+1:]
		return near.Name(asked, []string{last}) == "" && !strings.Contains(strings.ToLower(last), strings.ToLower(asked))
	})
	switch {
	case len(similar) > 0:
		return fmt.Errorf("the chart has no %s; near it: %s", t.Text, strings.Join(similar[:min(len(similar), maxListed)], ", "))
	case len(candidates) > maxListed:
		return fmt.Errorf("the chart has no %s; it has %s and %d more", t.Text, strings.Join(candidates[:maxListed], ", "), len(candidates)-maxListed)
	case len(candidates) > 0:
		return fmt.Errorf("the chart has no %s; it has %s", t.Text, strings.Join(candidates, ", "))
	}
	return fmt.Errorf("the chart has no %s, nor any resource whose kind is known", t.Text)
}
