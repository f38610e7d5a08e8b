//go:build integration

package schema

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/chartvet/chartvet/analyzer/internal/apiserver"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

var update = flag.Bool("update", false, "rewrite "+unexplainedFile)

const (
	unexplainedFile   = "testdata/unexplained.txt"
	unexplainedHeader = "# The seeded changes that every server refuses to create, and that no rule about a single type explains.\n"
)

// A calibration compares the tables with servers, on each sample with each seeded change.
type calibration struct {
	catalog   *Catalog
	confirmed map[string]bool   // the rules that were the only ones to explain a refusal
	missed    map[seedName]bool // whether all the servers that were asked refuse it, while the tables do not
}

type seedName struct{ place, change string }

func TestTablesAgreeWithAPIServers(t *testing.T) {
	c := calibration{NewCatalog(), map[string]bool{}, map[seedName]bool{}}
	c.catalog.Add(apiserver.Definitions)
	for _, release := range []apiserver.Release{apiserver.Oldest, apiserver.Newest} {
		t.Run(string(release), func(t *testing.T) {
			server := apiserver.Start(t, release)
			for _, definition := range apiserver.DefinitionObjects() {
				server.Install(t, definition)
			}
			c.compareScopes(t, server)
			for _, sample := range apiserver.Samples() {
				if server.Serves(sample.Object.Type()) {
					c.compareSample(t, server, sample)
				}
			}
		})
	}
	c.demandConfirmations(t)
	c.compareUnexplained(t)
}

func (c *calibration) compareScopes(t *testing.T, server *apiserver.Server) {
	for _, name := range kube.Discovery(server.Minor) {
		for _, api := range kube.Named(name) {
			of := kube.Type{APIVersion: api.APIVersion, Kind: api.Kind}
			if namespaced, known := c.catalog.IsNamespaced(of); known && server.Serves(of) && namespaced != server.IsNamespaced(of) {
				t.Errorf("%v: the tables have namespaced %v", of, namespaced)
			}
		}
	}
}

type answers struct {
	create, apply apiserver.Answer
	applied       bool
}

const (
	stableApplyMinor = 22 // before it, apply refuses even a port without a protocol
	// Before this minor, the server takes a StatefulSet whatever its pod's spec is, and then refuses each of its pods.
	statefulPodMinor = 34
	// It creates a custom resource whose list repeats an item, whatever the list's type is.
	lastMinorWithoutListTypes = 17
)

func ask(server *apiserver.Server, o apiserver.Object) (a answers, err error) {
	a.create, err = server.TryCreate(o)
	if a.applied = err == nil && !a.create.Refused() && server.Minor >= stableApplyMinor; a.applied {
		a.apply, err = server.TryApply(o)
	}
	return a, err
}

func (c *calibration) compareSample(t *testing.T, server *apiserver.Server, sample apiserver.Sample) {
	root, origin := c.catalog.Of(sample.Object.Type())
	dropNewerFields(map[string]any(sample.Object), root, server.Minor)
	seeds := append([]apiserver.Seed{{Change: "none", Object: sample.Object}}, sample.Seeds()...)
	if sample.Object.Type().Kind == "StatefulSet" && server.Minor < statefulPodMinor {
		seeds = slices.DeleteFunc(seeds, func(s apiserver.Seed) bool { return strings.HasPrefix(s.Path.String(), "spec.template.spec") })
	}
	if origin != BuiltIn && server.Minor <= lastMinorWithoutListTypes {
		seeds = slices.DeleteFunc(seeds, func(s apiserver.Seed) bool { return s.Change == "twice" || s.Change == "as-first" })
	}
	t.Logf("%s: %d seeds", sample.Name, len(seeds))
	all := make([]answers, len(seeds))
	var requests errgroup.Group
	requests.SetLimit(4)
	for i, seed := range seeds {
		requests.Go(func() (err error) {
			all[i], err = ask(server, seed.Object)
			return err
		})
	}
	if err := requests.Wait(); err != nil {
		t.Fatal(err)
	}
	if refusal := all[0].create.Refusal + all[0].apply.Refusal; refusal != "" {
		t.Errorf("%s is not valid: %s", sample.Name, refusal)
		return
	}
	for i, seed := range seeds {
		c.compareSeed(t, sample.Name, seed, all[i])
		if seed.Change == "drop" && !all[i].create.Refused() {
			compareDefault(t, sample.Name, root, seed, all[i].create.Object)
		}
	}
}

func (c *calibration) compareSeed(t *testing.T, sample string, seed apiserver.Seed, got answers) {
	of, object := seed.Object.Type(), parse(t, seed.Object.YAML())
	if problems := c.catalog.Check(object, of.APIVersion, of.Kind, kube.NewestMinor, 0); problems != nil {
		if got.applied && !got.apply.Refused() {
			t.Errorf("%s %s: the server takes it, but: %s", sample, seed, describe(problems))
		}
		return
	}
	root, _ := c.catalog.Of(of)
	faults := faultsIn(object, root, "")
	for _, f := range faults {
		switch {
		case !got.create.Refused() && (!f.onlyApply || got.applied && !got.apply.Refused()):
			t.Errorf("%s %s: the server takes it, but it breaks %+v", sample, seed, f)
		case len(faults) == 1:
			c.confirmed[f.rule] = true
		}
	}
	explained := slices.ContainsFunc(faults, func(f fault) bool { return !f.onlyApply })
	name := seedName{sample + " " + seed.Path.String(), seed.Change}
	missed, asked := c.missed[name]
	c.missed[name] = (missed || !asked) && got.create.Refused() && !explained
	if got.create.Refused() && !explained || got.apply.Refused() { // for whoever looks into a line of unexplainedFile with -v
		t.Logf("%s %s: create: %s; apply: %s", sample, seed, got.create.Refusal, got.apply.Refusal)
	}
}

// compareDefault looks at what the server has put in the place of a dropped field.
func compareDefault(t *testing.T, sample string, at *Type, seed apiserver.Seed, stored apiserver.Object) {
	last := len(seed.Path) - 1
	for _, step := range seed.Path[:last] {
		if key, ok := step.(string); ok {
			f, _ := at.Field(key)
			at = f.Type
		} else if at.IsList() {
			at = at.Element()
		}
	}
	if want, ok := at.Default(fmt.Sprint(seed.Path[last])); ok && fmt.Sprint(seed.Path.In(stored)) != want {
		t.Errorf("%s %s: the server gives %v, the tables %s", sample, seed, seed.Path.In(stored), want)
	}
}

func dropNewerFields(value any, t *Type, minor int) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if f, ok := t.Field(key); ok && f.First > minor {
				delete(value, key)
			} else if ok {
				dropNewerFields(inner, f.Type, minor)
			}
		}
	case []any:
		for _, item := range value {
			if t.IsList() {
				dropNewerFields(item, t.Element(), minor)
			}
		}
	}
}

// demandConfirmations fails for a rule that no seed has put to the test.
func (c *calibration) demandConfirmations(t *testing.T) {
	rules := map[string]bool{}
	for _, sample := range apiserver.Samples() {
		root, _ := c.catalog.Of(sample.Object.Type())
		rulesIn(root, "", rules)
	}
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		if !c.confirmed[rule] {
			t.Errorf("no seed confirms %s; add the field to a sample, or drop the rule", rule)
		}
	}
}

func (c *calibration) compareUnexplained(t *testing.T) {
	changes := map[string][]string{}
	for name, missed := range c.missed {
		if missed {
			changes[name.place] = append(changes[name.place], name.change)
		}
	}
	got := unexplainedHeader
	for _, place := range slices.Sorted(maps.Keys(changes)) {
		got += place + ": " + strings.Join(slices.Sorted(slices.Values(changes[place])), " ") + "\n"
	}
	if *update {
		if err := os.WriteFile(unexplainedFile, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(unexplainedFile)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("%s differs; add a rule, or run with -update:\n%s", unexplainedFile, diff)
	}
}
