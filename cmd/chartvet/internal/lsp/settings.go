package lsp

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/releases"
)

// settings are what the editor lays over each configuration. Empty ones change nothing.
type settings struct {
	KubeVersion string
	Environment string
}

func (w *workspace) settingsChanged(r *jsonrpc2.Request) error {
	var params struct {
		Settings struct{ Chartvet *settings }
	}
	if err := decode(r, &params); err != nil || params.Settings.Chartvet == nil {
		return err
	}
	w.configure(*params.Settings.Chartvet)
	return nil
}

// configure checks everything again. It drops versions that cannot be read, which would fail every chart.
func (w *workspace) configure(next settings) {
	if _, err := analyzer.New(analyzer.Options{KubeVersion: next.KubeVersion}); err != nil {
		w.client.notify("window/showMessage", object{"type": messageError, "message": "the setting kubeVersion is ignored: " + err.Error()})
		next.KubeVersion = ""
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.settings == next {
		return
	}
	w.settings = next
	for _, u := range w.units {
		u.disk++
		w.start(u, 0)
	}
}

// optionsOf returns those of a chart: the chosen environment's, if the chart has one of that name.
func (s settings) optionsOf(root string, c *config.Config) (analyzer.Options, error) {
	options := c.Options(root)
	if s.Environment != "" {
		finder := &releases.Finder{ConfigFor: new(config.Finder).For, Absolute: true}
		found, err := finder.Find(root)
		if err != nil {
			return options, err
		}
		if i := slices.IndexFunc(found, func(r *releases.Release) bool { return s.chooses(r) && r.Chart == root }); i >= 0 {
			options = found[i].Options
		}
	}
	options.KubeVersion = cmp.Or(s.KubeVersion, options.KubeVersion)
	return options, nil
}

// narrow keeps, of the releases that share a file, only the chosen environment if it is among them.
func (s settings) narrow(found []*releases.Release) []*releases.Release {
	if slices.ContainsFunc(found, s.chooses) {
		found = slices.DeleteFunc(found, func(r *releases.Release) bool { return !s.chooses(r) })
	}
	for _, r := range found {
		r.Options.KubeVersion = cmp.Or(s.KubeVersion, r.Options.KubeVersion)
	}
	return found
}

func (s settings) chooses(r *releases.Release) bool {
	return s.Environment != "" && r.Environment == s.Environment
}

// choices are what the settings can be.
type choices struct {
	KubeVersions []string `json:"kubeVersions"`
	Environments []string `json:"environments"`
}

// choicesFor answers chartvet/choices, from the configuration nearest to the document that it may name.
func choicesFor(r *jsonrpc2.Request) (choices, error) {
	all := choices{Environments: []string{}}
	for minor := analyzer.NewestKubeMinor; minor >= analyzer.OldestKubeMinor; minor-- {
		all.KubeVersions = append(all.KubeVersions, "1."+strconv.Itoa(minor))
	}
	var params documentParams
	if err := decode(r, &params); err != nil {
		return all, err
	}
	name, isFile := pathOf(params.TextDocument.URI)
	if !isFile {
		return all, nil
	}
	c, err := new(config.Finder).For(folderOf(name))
	if err != nil {
		return all, err
	}
	for _, e := range c.Environments() {
		if !slices.Contains(all.Environments, e.Name) { // charts may share a name
			all.Environments = append(all.Environments, e.Name)
		}
	}
	return all, nil
}
