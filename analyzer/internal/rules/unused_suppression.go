package rules

// UnusedSuppression has no check of its own: the analyzer reports it as it applies suppressions to the other rules' findings.
var UnusedSuppression = register(&Rule{
	Name:     "unused-suppression",
	Summary:  "A chartvet:ignore comment hides no finding.",
	Severity: "note",
	Text: `The fault has been mended, the comment has drifted from its line, or it lacks a known rule or a reason.
Left in place, it could hide a later fault.

A well-formed comment in a library chart or in a dependency kept in another folder is not reported, since another chart may need it.`,
	Example: Example{
		Template: "{{/* chartvet:ignore nil-dereference every caller sets it */}}\nname: {{ .Release.Name }}\n",
		Mended:   "name: {{ .Release.Name }}\n",
	},
	check: func(*Pass) []Finding { return nil },
})
