package analyzer

// A Status says what an upgrade does to an object.
type Status string

// The statuses. Same is proved for every well-typed input. Unknown is neither that, nor was a difference shown.
const (
	Same    Status = "same"
	Changed Status = "changed"
	Added   Status = "added"
	Removed Status = "removed"
	Unknown Status = "unknown"
)

// A Comparison says what a chart was compared with.
type Comparison struct {
	// Old is the path of the old chart, or the git commit that had it.
	Old string `json:"old"`
	// Omitted says why there was nothing to compare, such as "new" or "a library".
	Omitted string `json:"omitted,omitempty"`
	// Narrowed is set if options held some inputs fixed, so that nothing is said about the others.
	Narrowed bool `json:"narrowed,omitempty"`
}

// A Change is what an upgrade does to one object, for all inputs. Its texts may quote the chart, and are not escaped for any format.
type Change struct {
	Chart  string `json:"chart"` // the path of the new one
	Status Status `json:"status"`
	Kind   string `json:"kind"` // empty for a file whose objects are not known
	Name   string `json:"name,omitempty"`
	// Location is its kind in the new chart, or in the old one if it is removed.
	Location Location `json:"location"`
	// Condition says in words when an added or a removed object is emitted. It is empty if that is always.
	Condition string `json:"condition,omitempty"`
	// Fields lists those that were shown to differ, but for version labels and checksums.
	Fields []FieldChange `json:"fields,omitempty"`
	// Stamps is set if version labels or checksums differ.
	Stamps bool `json:"stamps,omitempty"`
	// RestartsPods is set if the pod template of a Deployment, a StatefulSet or a DaemonSet differs.
	RestartsPods bool `json:"restartsPods,omitempty"`
	// Uncompared names what could not be compared. A changed object may have some of that too.
	Uncompared []string `json:"uncompared,omitempty"`
}

// A FieldChange is one difference between two versions of an object.
type FieldChange struct {
	// Path is like spec.containers[0].image. It is empty if only one version emits the object.
	Path string `json:"path"`
	// Condition says in words when it differs. It is empty if it does whenever the object is emitted.
	Condition string `json:"condition,omitempty"`
	// Old and New are what it holds on one such input, as JSON on one line, cut if that is long. Each is empty if it is not there.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
}

// A DefaultChange is a key of values.yaml that two versions of a chart give differently.
type DefaultChange struct {
	Chart string `json:"chart"` // the path of the new one
	Path  string `json:"path"`
	// Old and New are JSON on one line, cut if that is long. Each is empty if the key is not there.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
}
