package funcs

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func addVersions(r registry) {
	compare, parse := r["semverCompare"].op, r["semver"].op
	compare.Run = func(args []any) (any, error) { return checkVersion(args, (*semver.Constraints).Check) }
	compare.Exact = func(s *value.Space, args []value.Value) bool {
		constraint, ok := args[0].(string)
		return ok && s.Distinguishes(constraint)
	}
	r.model("semverCompare", func(c *Call) value.Value {
		return c.Lift(c.FreezeAll(c.Args), func(g bdd.Guard, args []value.Value) value.Value {
			text, _ := args[0].(string)
			constraint, err := constraints.parse(text)
			if version, isTerm := args[1].(*value.Term); isTerm && err == nil {
				c.mayFail(g, &value.Term{Op: parse, Args: args[1:]})
				return value.Boolean(c.Satisfies(version, text, constraint))
			} else if isTerm && value.IsPlain(args[0]) {
				args = []value.Value{args[0], "0"} // fails whatever the version
			}
			answer := c.Truthy(c.run(g, compare, args))
			if err != nil {
				return value.Boolean(answer)
			}
			if old := c.WhereHelm(kube.Helm.StrictAboutPrereleases); old != bdd.False {
				answer = c.If(old, c.Truthy(c.Run(opCompareStrictly, args)), answer)
			}
			c.observeSuffix(g, text, args[1], answer)
			return c.versionTest(answer)
		})
	})
	opCompareStrictly.Exact = compare.Exact
	r.model("int int64 float64 atoi add add1 sub mul max min", func(c *Call) value.Value {
		for _, arg := range c.Args {
			c.observeLostMinor(arg)
		}
		return c.lift()
	})
}

// opCompareStrictly is semverCompare in Helm before 3.19.
var opCompareStrictly = &value.Op{Name: "semverCompare", Kinds: value.Bool, Run: func(args []any) (any, error) {
	return checkVersion(args, func(constraint *semver.Constraints, v *semver.Version) bool {
		if v.Prerelease() == "" {
			return constraint.Check(v)
		}
		return kube.AdmitsStrictly(args[0].(string), v)
	})
}}

// opSuffixless is semverCompare on the version without its pre-release part.
var opSuffixless = &value.Op{Name: "semverCompare", Kinds: value.Bool,
	Exact: func(*value.Space, []value.Value) bool { return true },
	Run: func(args []any) (any, error) {
		return checkVersion(args, func(constraint *semver.Constraints, v *semver.Version) bool {
			return constraint.Check(semver.New(v.Major(), v.Minor(), v.Patch(), "", ""))
		})
	}}

func checkVersion(args []any, check func(*semver.Constraints, *semver.Version) bool) (any, error) {
	if value.KindOf(args[0]) != value.String || value.KindOf(args[1]) != value.String {
		return nil, errArgumentType
	}
	constraint, err := constraints.parse(args[0].(string))
	if err != nil {
		return nil, err
	}
	version, err := versions.parse(args[1].(string))
	if err != nil {
		return nil, err
	}
	return check(constraint, version), nil
}

// A parseCache saves parsing one constraint again for each version, which sprig would do.
type parseCache[T any] struct {
	mutex  sync.Mutex
	parser func(string) (T, error)
	parsed map[string]T
}

var (
	constraints = parseCache[*semver.Constraints]{parser: semver.NewConstraint}
	versions    = parseCache[*semver.Version]{parser: semver.NewVersion}
)

func (c *parseCache[T]) parse(text string) (T, error) {
	const capacity = 4096
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if result, ok := c.parsed[text]; ok {
		return result, nil
	}
	result, err := c.parser(text)
	if err == nil {
		if c.parsed == nil || len(c.parsed) == capacity {
			c.parsed = map[string]T{}
		}
		c.parsed[text] = result
	}
	return result, err
}

// observeSuffix notes the clusters whose vendor suffix changes a constraint's answer.
func (c *Call) observeSuffix(g bdd.Guard, constraint string, version value.Value, answer bdd.Guard) {
	if c.Mode == value.AnyInput || kube.NamesVendor(constraint) || !c.Cluster.mayBeItsVersion(version) {
		return
	}
	plain := c.Run(opSuffixless, []value.Value{constraint, version})
	if c.TraitsOf(plain)&value.Unknown == 0 {
		differs := c.If(answer, c.Truthy(plain).Not(), c.Truthy(plain))
		c.Host.Observe(Observation{Guard: c.And(g, differs), What: SuffixChangesAnswer, Detail: constraint})
	}
}

var minorText = regexp.MustCompile(`^\d+\+?$`)

// observeTextOrder notes the clusters for which ordering Minor as text answers otherwise than ordering it as a number.
func (c *Call) observeTextOrder(g bdd.Guard, args []value.Value) {
	asNumber := func(v value.Value) (int, bool) {
		text, _ := v.(string)
		n, err := strconv.Atoi(strings.TrimSuffix(text, "+"))
		return n, err == nil
	}
	side := slices.IndexFunc(args, value.IsTable)
	bound, ok := asNumber(args[1-side])
	if !ok {
		return
	}
	wrong := bdd.False
	for _, row := range c.Leaves(args[side]) {
		if minor, ok := asNumber(row.Value); ok {
			texts, numbers := slices.Clone(args), []value.Value{bound, bound}
			if texts[side], numbers[side] = row.Value, minor; c.Run(c.Func.op, texts) != c.Run(c.Func.op, numbers) {
				wrong = c.Or(wrong, row.Guard)
			}
		}
	}
	c.Host.Observe(Observation{Guard: c.And(g, wrong), What: MinorOrderedAsText, Detail: value.Print(args[1-side])})
}

// observeLostMinor notes the clusters on which a Minor that ends in + is turned into a number, and so into 0.
func (c *Call) observeLostMinor(arg value.Value) {
	if c.Kinds(arg)&value.String == 0 {
		return
	}
	for _, alt := range value.Alts(c.Unfold(c.Freeze(arg))) {
		if !value.IsTable(alt.Value) {
			continue
		}
		lost := bdd.False
		for _, row := range c.Leaves(alt.Value) {
			if text, _ := row.Value.(string); strings.HasSuffix(text, "+") && minorText.MatchString(text) {
				lost = c.Or(lost, row.Guard)
			}
		}
		c.Host.Observe(Observation{Guard: c.And(alt.Guard, lost), What: MinorLosesNumber, Detail: c.Func.Name})
	}
}

// comparesKnownMinors is the Exact of comparisons: it holds unless the bound lies among the future versions.
func comparesKnownMinors(_ *value.Space, args []value.Value) bool {
	return slices.ContainsFunc(args, func(arg value.Value) bool {
		bound, ok := value.AsNumber(arg)
		return ok && bound <= kube.NewestMinor
	})
}
