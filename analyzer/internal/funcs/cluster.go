package funcs

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// A Cluster is what templates learn from .Capabilities.
type Cluster struct {
	Capabilities value.Value
	// Asked lists the APIs that templates asked a fixed cluster about.
	Asked []string

	version   value.Value
	members   map[string]func(kube.Version) value.Value // of KubeVersion
	tables    map[string]value.Value
	given     []string
	lifetimes kube.CustomAPIs
	custom    map[string]*value.Slot
}

var opCapabilities = &value.Op{
	Name: "Capabilities", Kinds: value.Other, Type: reflect.TypeFor[*kube.Capabilities](), Whole: true,
	Run: func(args []any) (any, error) {
		k := kube.VersionOf(semver.MustParse(args[0].(string)))
		return kube.NewCapabilities(k, args[1].(kube.Helm), kube.Discovery(k.Release())), nil
	},
}

// .Capabilities.KubeVersion is held by address, which gives it its methods. A function gets a copy, which has none.
var (
	kubeVersionByAddress = reflect.TypeFor[*kube.KubeVersion]()
	opCopyKubeVersion    = &value.Op{Name: "KubeVersion", Kinds: value.Other, Type: kubeVersionByAddress.Elem(), Run: func(args []any) (any, error) {
		return *args[0].(*kube.KubeVersion), nil
	}}
)

// AnyCluster returns the cluster that has each version of the space. It has the given APIs for certain.
func AnyCluster(s *value.Space, given []string, lifetimes kube.CustomAPIs) *Cluster {
	full := func(k kube.Version) value.Value { return k.String() }
	c := &Cluster{
		version: s.ByKube(full), given: given, lifetimes: lifetimes, custom: map[string]*value.Slot{},
		members: map[string]func(kube.Version) value.Value{
			"Version": full, "GitVersion": full, "String": full,
			"Major": func(k kube.Version) value.Value { return strconv.Itoa(k.Major) },
			"Minor": func(k kube.Version) value.Value { return k.MinorText() },
		},
	}
	c.tables = map[string]value.Value{"Version": c.version, "GitVersion": c.version, "String": c.version}
	helm := s.ByHelm(func(h kube.Helm) value.Value { return h })
	c.Capabilities = &value.Term{Op: opCapabilities, Args: []value.Value{c.version, helm}}
	return c
}

// FixedCluster returns one cluster.
func FixedCluster(capabilities *kube.Capabilities) *Cluster {
	return &Cluster{Capabilities: capabilities}
}

// A VersionTest is a call that is true on some Kubernetes versions.
type VersionTest struct {
	At    source.Site
	Guard bdd.Guard
}

func (c *Call) versionTest(answer bdd.Guard) value.Value {
	if c.DependsOnKube(answer) {
		c.VersionTests = append(c.VersionTests, VersionTest{c.At, answer})
	}
	return value.Boolean(answer)
}

// isPart reports whether v is the named field of a symbolic .Capabilities.
func (c *Cluster) isPart(v value.Value, name string) bool {
	t, ok := v.(*value.Term)
	return ok && t.Op != nil && t.Op.Name == name && len(t.Args) == 1 && t.Args[0] == c.Capabilities
}

func (c *Cluster) isAPIList(v value.Value) bool { return c.isPart(v, "APIVersions") }

// versionMember returns a member of a symbolic .Capabilities.KubeVersion as a function of the version.
func (c *Cluster) versionMember(s *value.Space, receiver value.Value, name string) (value.Value, bool) {
	if t, ok := receiver.(*value.Term); ok && t.Op == opCopyKubeVersion && name != "GitVersion" && name != "String" {
		receiver = t.Args[0]
	}
	if c.members[name] == nil || !c.isPart(receiver, "KubeVersion") {
		return nil, false
	}
	if c.tables[name] == nil {
		c.tables[name] = s.ByKube(c.members[name])
	}
	return c.tables[name], true
}

// mayBeItsVersion reports whether v is made from the cluster's version and may still have its suffix.
func (c *Cluster) mayBeItsVersion(v value.Value) bool {
	if fixed, ok := c.Capabilities.(*kube.Capabilities); ok {
		text, _ := v.(string)
		_, suffix, found := strings.Cut(text, "-")
		return found && strings.Contains(fixed.KubeVersion.Version, "-"+suffix)
	}
	return value.IsTable(v)
}

func modelHasAPI(c *Call) value.Value {
	if c.Cluster.isAPIList(c.Args[0]) {
		served := c.hasAPI(c.Freeze(c.Args[1]))
		if served.Constant() {
			c.Caveats++
		}
		return value.Boolean(served)
	}
	if name, ok := c.Freeze(c.Args[1]).(string); ok && !slices.Contains(c.Cluster.Asked, name) {
		c.Cluster.Asked = append(c.Cluster.Asked, name)
	}
	return c.lift()
}

var opHasUnknownAPI = &value.Op{Name: "an API with a computed name", Kinds: value.Bool, Traits: value.Unknown}

// hasAPI returns the guard under which the cluster lists a name.
func (c *Call) hasAPI(name value.Value) bdd.Guard {
	return c.Truthy(c.Map(c.Pin(name), func(_ bdd.Guard, name value.Value) value.Value {
		unknown := func() bdd.Guard { return c.Truthy(c.Defer(opHasUnknownAPI, name)) }
		text, known := name.(string)
		switch {
		case !known:
			return value.Boolean(unknown())
		case slices.Contains(c.Cluster.given, text):
			return true
		case kube.Named(text) == nil && !kube.BuiltInGroup(kube.GroupOf(text)):
			installed := c.Truthy(c.Cluster.customAPI(text).Term())
			if c.Cluster.lifetimes != nil && c.Mode != value.AnyInput { // they are no ground for a proof: the chart may go to other clusters too
				alive := c.WhereKube(func(k kube.Version) bool { return c.Cluster.lifetimes.MayList(text, k.Release()) })
				installed = c.And(installed, alive)
			}
			return value.Boolean(installed)
		}
		stock := c.whereSome(text, kube.API.Served)
		if c.Mode == value.AnyInput {
			return value.Boolean(c.Or(stock, c.And(c.whereOptional(text), unknown())))
		}
		return c.versionTest(stock)
	}))
}

func (c *Call) whereSome(name string, test func(kube.API, int) bool) bdd.Guard {
	apis := kube.Named(name)
	return c.WhereKube(func(k kube.Version) bool {
		return slices.ContainsFunc(apis, func(a kube.API) bool { return test(a, k.Release()) })
	})
}

// whereOptional returns the versions that may list a name of a built-in group although a stock cluster is not known to.
func (c *Call) whereOptional(name string) bdd.Guard {
	switch {
	case kube.Named(name) != nil:
		return c.whereSome(name, kube.API.Exists)
	case kube.IsOfSubresource(name):
		return bdd.True
	case strings.Contains(kube.GroupOf(name), "."): // custom resources can share such a group
		return bdd.True
	}
	return c.WhereKube(func(k kube.Version) bool { return k.Release() > kube.NewestMinor })
}

func (c *Cluster) customAPI(name string) *value.Slot {
	if c.custom[name] == nil {
		c.custom[name] = value.NewSlot(value.CustomAPI, name, false, nil)
	}
	return c.custom[name]
}
