//go:build unix

package bench

import (
	"fmt"
	"strings"
	"testing"
)

// A dimension is one way in which an input can grow.
type dimension struct {
	name    string
	usual   int
	command string
	input   func(size int) files
}

var dimensions = []dimension{
	{"charts", 30, "check .", func(n int) files {
		all := files{}
		for i := range n {
			all.addChart(fmt.Sprint(i), shape{10, 100, 20})
		}
		return all
	}},
	{"templates", 200, "check app", func(n int) files { return files{}.addChart("app", shape{n, 100, 20}) }},
	{"values", 2000, "check app", func(n int) files { return files{}.addChart("app", shape{10, n, 20}) }},
	{"switches", 300, "check app", func(n int) files { return files{}.addChart("app", shape{10, 100, n}) }},
	{"linked-objects", 50, "check app", func(n int) files {
		all := files{}.addChart("app", shape{1, 0, n})
		for i := range n {
			all[fmt.Sprintf("app/templates/service%d.yaml", i)] = fmt.Sprintf(service, i)
		}
		return all
	}},
	{"given-values", 1000, "check app --exact -f given.yaml", func(n int) files {
		return files{"given.yaml": repeat(n, "value%d: other\n")}.addChart("app", shape{10, n, 0})
	}},
	{"given-values-on-one-line", 1000, "check app --exact -f given.json", func(n int) files {
		return files{"given.json": "{" + repeat(n, `"value%d": "größe", `) + `"value": 1}`}.addChart("app", shape{10, n, 0})
	}},
	{"unknown-values", 50, "check app --exact -f given.yaml", func(n int) files {
		return files{"given.yaml": repeat(n, "vaule%d: other\n")}.addChart("app", shape{10, 1000, 0})
	}},
	{"releases-in-one-file", 50, "check --charts app releases.yaml", func(n int) files {
		return files{"releases.yaml": repeat(n, releaseWithConfigMap)}.addChart("app", shape{10, 100, 20})
	}},
	{"files-of-releases", 50, "check --charts app clusters", func(n int) files {
		all := files{}.addChart("app", shape{10, 100, 20})
		for i := range n {
			all[fmt.Sprintf("clusters/%d/release.yaml", i)] = fmt.Sprintf(releaseWithConfigMap, i)
		}
		return all
	}},
	{"fields-of-a-crd", 100, "check app --crds crd.yaml", func(n int) files {
		fields := "{" + repeat(20, "field%d: {type: string, pattern: '^[a-z]+$'}, ") + "}"
		return files{
			"crd.yaml":                  definition + repeat(n, "              section%d: {type: object, properties: "+fields+"}\n"),
			"app/templates/widget.yaml": "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n" + repeat(n, "  section%d:\n    field1: a\n"),
		}.addChart("app", shape{templates: 1})
	}},
	{"changed-templates", 30, "diff old new", func(n int) files {
		all := files{}.addChart("old", shape{n, 5 * n, n}).addChart("new", shape{n, 5 * n, n})
		for i := range n {
			all[fmt.Sprintf("new/templates/%d.yaml", i)] += "  added: key\n"
		}
		return all
	}},
	{"plain-templates", 100, "check pages", func(n int) files {
		all := files{}
		for i := range n {
			all[fmt.Sprintf("pages/%d.tmpl", i)] = repeat(20, "{{ if .Show%d }}{{ range .Items }}{{ .Name }}{{ end }}{{ end }}\n")
		}
		return all
	}},
}

// BenchmarkScaling reports what ten times as much of one thing costs. The time is less that of starting, so about 10 is linear.
func BenchmarkScaling(b *testing.B) {
	chartvet := build(b)
	for _, d := range dimensions {
		b.Run(d.name, func(b *testing.B) {
			dirs := []string{d.input(1).write(b), d.input(d.usual).write(b), d.input(10 * d.usual).write(b)}
			costs := make([]cost, len(dirs))
			for b.Loop() {
				for i, dir := range dirs {
					b.Chdir(dir)
					costs[i] = costs[i].least(run(b, chartvet, strings.Fields(d.command)...))
				}
			}
			least, usual, large := costs[0], costs[1], costs[2]
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large.cpu.Seconds(), "s-cpu")
			b.ReportMetric(large.mebibytes, "MiB")
			b.ReportMetric(float64(large.cpu-least.cpu)/float64(usual.cpu-least.cpu), "x-cpu")
			b.ReportMetric(large.mebibytes/usual.mebibytes, "x-memory")
		})
	}
}
