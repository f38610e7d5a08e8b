package rules

import "slices"

// withoutEchoes drops each finding about a key whose consequence is reported in the same place. That one gets its remedy.
func withoutEchoes(findings []Finding) (kept []Finding) {
	for _, f := range findings {
		i := -1
		switch f.Rule {
		case "unknown-value", "mistyped-value":
			i = slices.IndexFunc(kept, func(other Finding) bool {
				return other.Severity == Error && other.At == f.At && other.Argument == f.Argument
			})
		case "invalid-object": // the key that a misplaced block leaves empty
			if slices.ContainsFunc(kept, func(other Finding) bool {
				return other.Rule == "invalid-field" && slices.ContainsFunc(other.Related, func(r Related) bool { return r.At == f.At })
			}) {
				continue
			}
		case "misspelt-value":
			i = slices.IndexFunc(kept, func(other Finding) bool {
				return other.Rule == "invalid-object" && other.At.File == f.At.File && other.At.Line() == f.At.Line()
			})
		}
		if i < 0 {
			kept = append(kept, f)
		} else {
			kept[i].Help, kept[i].Fixes = f.Message+"; "+f.Help, f.Fixes
		}
	}
	return kept
}
