package fix

import (
	"strings"
	"testing"
	"text/template"

	"pgregory.net/rapid"
)

// deadCode surrounds a dead branch with all kinds of white space and trim markers.
func deadCode(rt *rapid.T) string {
	const dead, sure = "and .Values.a (not .Values.a)", "or .Values.a (not .Values.a)"
	shapes := [][]string{
		{"if " + dead, "end"},
		{"with " + dead, "else", "end"},
		{"if " + dead, "else if .Values.b", "else", "end"},
		{"if .Values.b", "else if " + dead, "end"},
		{"if .Values.b", "else if " + dead, "else", "end"},
		{"if .Values.b", "else if " + dead, "else if .Values.a", "end"},
		{"if " + sure, "else", "end"},
		{"if " + sure, "else if .Values.b", "else", "end"},
		{"if .Values.b", "else if " + sure, "else", "end"},
		{"with print 1", "else", "end"},
	}
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(rt, "piece") }
	action := func(words string) string { return pick("{{ ", "{{- ", "{{") + words + pick(" }}", " -}}", "}}") }
	space := func() string { return pick("", " ", "\n", "\n  ", "\r\n") }
	other := func() string {
		return space() + pick("", "x", action(`"}}"`), pick("{{", "{{- ")+"/* {{ end }} */"+pick("}}", " -}}")) + space()
	}
	text := other()
	for _, words := range rapid.SampledFrom(shapes).Draw(rt, "shape") {
		if text += action(words) + other(); words != "end" {
			text += pick("y", action("1"), action("if $.Values.c")+"z"+action("else")+"w"+action("end")) + other()
		}
	}
	return text
}

func TestRemovalKeepsTheOutput(t *testing.T) {
	start := open(t, newJob(t, map[string]string{"templates/NOTES.txt": "{{ 1 }}"}))
	path := start.input.Path + "/templates/NOTES.txt"
	rapid.Check(t, func(rt *rapid.T) {
		text := deadCode(rt)
		d, err := start.with(t.Context(), map[string]string{path: text})
		if err != nil || len(d.report.Findings) != 1 || d.report.Findings[0].Fixes == nil {
			rt.Fatalf("%q: no proposal: %v, %+v", text, err, d)
		}
		f := d.report.Findings[0]
		for _, fix := range append(f.Fixes, suppression(f, d.files)...) {
			if next := d.try(t.Context(), proposal{f, fix}); next == nil {
				rt.Fatalf("%q: %+v does not pass", text, fix)
			} else if after := next.files[path].Text; outputs(rt, after) != outputs(rt, text) {
				rt.Fatalf("%q became %q, whose output differs", text, after)
			}
		}
	})
}

func TestRemovalsInOneBatchKeepTheOutput(t *testing.T) {
	j := newJob(t, map[string]string{"templates/NOTES.txt": "{{ 1 }}"})
	path := j.Target.Path + "/templates/NOTES.txt"
	rapid.Check(t, func(rt *rapid.T) {
		text := deadCode(rt) + deadCode(rt) + deadCode(rt)
		out, err := j.mend(t.Context(), map[string]Change{path: {new: text}}, Options{Unsafe: true})
		if err != nil {
			rt.Fatal(err)
		}
		if after := out.after[path].Text; len(out.titles[path]) < 3 || outputs(rt, after) != outputs(rt, text) {
			rt.Fatalf("%q became %q by %q", text, after, out.titles[path])
		}
	})
}

// outputs renders a text for each setting of the values a, b and c.
func outputs(t *rapid.T, text string) string {
	var out strings.Builder
	for bits := range 8 {
		values := map[string]bool{"a": bits&1 != 0, "b": bits&2 != 0, "c": bits&4 != 0}
		if err := template.Must(template.New("").Parse(text)).Execute(&out, map[string]any{"Values": values}); err != nil {
			t.Fatal(err)
		}
		out.WriteByte('|')
	}
	return out.String()
}
