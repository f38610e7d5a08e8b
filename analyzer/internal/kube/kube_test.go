package kube

import (
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	"pgregory.net/rapid"
)

func kube(version string) Version { return VersionOf(semver.MustParse(version)) }

func TestParseKubeRange(t *testing.T) {
	for _, test := range []struct {
		text                 string
		searched, proofsOnly string // faults are sought on the first; proofs cover both
		outside              string
		lowerBound           bool
	}{
		{"", "1.16.0 1.30.1" + EKS, "1.0.0 1.15.9", "", false},
		{"1.24", "1.24.0 1.24.17 1.24.1" + EKS + " 1.24.1" + GKE, "1.23.9 1.25.0", "", true},
		{" v1.24 ", "1.24.3", "1.25.0", "", true},
		{"1.9", "1.9.0", "1.16.0", "", true},
		{"1.24.3", "1.24.3", "1.24.0 1.24.3" + EKS, "", true},
		{"v1.30.1-eks-1de2ab1", "1.30.1-eks-1de2ab1", "1.30.1 1.30.1" + GKE, "", true},
		{"v1.27.4+k3s1", "1.27.4+k3s1", "1.27.4", "", true},
		{">=1.25 <1.32", "1.25.0 1.25.0" + EKS + " 1.31.9" + GKE, "", "1.24.9 1.32.0 1.32.0" + EKS, true},
		{">=1.10", "1.10.0 1.15.0 1.30.0", "", "1.9.0", true},
		{"<1.20", "1.16.0 1.19.5", "1.15.0", "1.20.0", false},
		{"<1.12", "1.11.0", "", "1.16.0", false},
		{"1.29-1.33", "1.29.0 1.31.1" + EKS + " 1.33.9", "", "1.28.9 1.34.0", true},
		{"v1.29-v1.33", "1.29.0 1.33.9", "", "1.28.9 1.34.0", true},
		{"1.29-33", "1.29.0 1.33.9", "", "1.28.9 1.34.0", true},
		{"1.29.0-1.33.2", "1.29.0 1.33.2", "", "1.28.9 1.33.3", true},
		{"1.20-1.22 || 1.29.x-1.33.x", "1.21.0 1.33.9", "", "1.25.0 1.34.0", true},
		{"v1.27.3-gke.100", "1.27.3-gke.100", "1.27.3 1.28.0", "", true},
		{"1.27.3-12", "1.27.3-12", "1.27.3 1.28.0", "", true},
		{"1.22 || 1.30", "1.22.4 1.30.0", "", "1.25.0", true},
	} {
		r, err := ParseRange(test.text)
		if err != nil {
			t.Errorf("%q: %v", test.text, err)
			continue
		}
		expect := func(versions string, searched, supported bool) {
			for version := range strings.FieldsSeq(versions) {
				if k := kube(version); r.Searched(k) != searched || r.Supports(k) != supported {
					t.Errorf("%q on %s: searched %v, supported %v", test.text, k, r.Searched(k), r.Supports(k))
				}
			}
		}
		expect(test.searched, true, true)
		expect(test.proofsOnly, false, true)
		expect(test.outside, false, false)
		if r.HasLowerBound() != test.lowerBound {
			t.Errorf("%q: HasLowerBound = %v", test.text, !test.lowerBound)
		}
	}
}

func TestParseKubeRangeRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"latest":      "is not a Kubernetes version",
		"1.30+":       "is not a Kubernetes version",
		"==1.19":      "is not a Kubernetes version",
		"1.99":        "selects none",
		"1.99.0":      "selects none",
		"3.14.0":      "selects none", // a Helm version, under the wrong flag
		"1.33-1.29":   "selects none",
		">=2":         "selects none",
		">1.30 <1.20": "selects none",
	} {
		if _, err := ParseRange(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want %q", text, err, want)
		}
	}
}

func TestKubeAsTemplatesSeeIt(t *testing.T) {
	for _, test := range []struct{ version, minor, vendor string }{
		{"v1.30.0", "30", ""},
		{"v1.23.13-eks-fb459a0", "23+", "EKS"},
		{"v1.10.4-gke.2", "10+", "GKE"},
		{"v1.27.4+k3s1", "27", ""},
		{"v1.28.0-rc.1+abc", "28", ""},
	} {
		k := kube(test.version)
		if k.String() != test.version || "v"+k.Semver().String() != test.version || k.MinorText() != test.minor || k.Vendor() != test.vendor {
			t.Errorf("%s: got %s, %s, Minor %q, vendor %q", test.version, k, k.Semver(), k.MinorText(), k.Vendor())
		}
	}
}

func TestFutureVersionsAreNeverWitnesses(t *testing.T) {
	kubes := Versions([]string{">=1.99-0", "<2.1"}, Range{})
	if !slices.ContainsFunc(kubes, func(k Version) bool { return k.Minor == 99 }) {
		t.Error("1.99 is left out, so a branch for it would be called dead")
	}
	for _, k := range kubes {
		if k.Release() > NewestMinor && (Range{}).Searched(k) {
			t.Errorf("faults are sought on %s", k)
		}
	}
}

// A proof over Versions holds for all versions only if each version has a stand-in there.
func TestKubesGiveEveryCombinationOfAnswers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkStandIns(t, rapid.SliceOfN(anyConstraint, 1, 3).Draw(t, "constraints")) })
}

func checkStandIns(t rapid.TB, constraints []string) {
	t.Helper()
	answers, given := answersTo(t, constraints), map[string]bool{}
	for _, k := range Versions(constraints, Range{}) {
		given[answers(k.Semver())] = true
	}
	for _, v := range versionGrid() {
		if !given[answers(v)] {
			t.Fatalf("no version answers %q as %s does", constraints, v)
		}
	}
}
