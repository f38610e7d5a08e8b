//go:build integration

package upgrade

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/chartvet/chartvet/analyzer/internal/apiserver"
)

// An arbiter holds Refused to a server.
type arbiter struct {
	*testing.T
	server          *apiserver.Server
	asked, refusals int
}

func newArbiter(t *testing.T) *arbiter {
	r := &arbiter{T: t, server: apiserver.Start(t, apiserver.Newest)}
	// Whether a claim may grow is up to its class, which a chart does not show. This one lets it.
	r.must(r.server.Create(r.parse("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: a, allowVolumeExpansion: true}")))
	t.Cleanup(func() { t.Logf("the server refuses %d of %d updates", r.refusals, r.asked) })
	return r
}

func (r *arbiter) must(answer apiserver.Answer, err error) apiserver.Answer {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
	return answer
}

func (r *arbiter) parse(text string) apiserver.Object {
	objects, err := apiserver.Parse(text)
	if err != nil {
		r.Fatalf("%v\n%s", err, text)
	}
	return objects[0]
}

func (r *arbiter) isValid(o apiserver.Object) bool {
	return !r.must(r.server.TryApply(r.renamed(o))).Refused()
}

// renamed gives each trial a name of its own, as a claim outlives its deletion.
func (r *arbiter) renamed(o apiserver.Object) apiserver.Object {
	o = runtime.DeepCopyJSON(o)
	o["metadata"].(map[string]any)["name"] = fmt.Sprint("trial", r.asked)
	return o
}

// judge takes two objects that could each be installed, and tries the update in both directions.
func (r *arbiter) judge(what string, a, b apiserver.Object) {
	r.update(what, r.renamed(a), r.renamed(b))
	r.update(what+", undone", r.renamed(b), r.renamed(a))
}

func (r *arbiter) update(what string, before, after apiserver.Object) {
	r.asked++
	stored := r.must(r.server.Apply(before))
	if stored.Refused() { // a dry run allocates no ports
		r.Logf("%s cannot be installed: %s", what, stored.Refusal)
		return
	}
	if before.Type().Kind == "PersistentVolumeClaim" {
		r.server.Bind(r, stored.Object)
	}
	answer, ours := r.must(r.server.TryApply(after)), Refused(before, after)
	if answer.Refused() {
		r.refusals++
	}
	switch {
	case answer.Refused() && ours == nil && !byApplyAlone.MatchString(what):
		r.Errorf("%s: only the server refuses it: %.150s", what, answer.Refusal)
	case !answer.Refused() && ours != nil:
		r.Errorf("%s: the server takes it, but not: %v", what, ours)
	}
	if err := r.server.Delete(before); err != nil {
		r.Fatal(err)
	}
}

// byApplyAlone matches the updates that only the merging of server-side apply makes fail, since it keeps a default or an empty map.
var byApplyAlone = regexp.MustCompile(`<<\|(binaryData|parameters): \{\}>>$|<<\|parallelism: 1>>, undone|projected (drop|null), undone|^ServiceAccount`)

var mark = regexp.MustCompile(`<<(.*?)\|(.*?)>>`)

func TestAPIServerAgreesOnUpdates(t *testing.T) {
	text, err := os.ReadFile("testdata/updates.yaml")
	if err != nil {
		t.Fatal(err)
	}
	r := newArbiter(t)
	_, body, _ := strings.Cut(string(text), "\n---\n")
	for document := range strings.SplitSeq(body, "\n---\n") {
		before := r.parse(mark.ReplaceAllString(document, "$1"))
		for _, m := range mark.FindAllStringSubmatchIndex(document, -1) {
			after := r.parse(mark.ReplaceAllString(document[:m[0]]+document[m[4]:m[5]]+document[m[1]:], "$1"))
			r.judge(before.Type().Kind+" "+document[m[0]:m[1]], before, after)
		}
	}
}

// TestAPIServerAgreesOnSeededUpdates makes one change to a valid object at a time.
func TestAPIServerAgreesOnSeededUpdates(t *testing.T) {
	r := newArbiter(t)
	for _, sample := range apiserver.Samples() {
		// An APIService must keep its name. A Pod is not judged: those of charts are hooks, which Helm makes anew.
		if kind := sample.Object.Type().Kind; !r.server.Serves(sample.Object.Type()) || kind == "APIService" || kind == "Pod" {
			continue
		}
		for _, seed := range sample.Seeds() {
			if seed.Path[0] != "metadata" && r.isValid(seed.Object) {
				r.judge(sample.Name+" "+seed.String(), sample.Object, seed.Object)
			}
		}
	}
}
