package objects

import (
	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

// A Fault is a query's answer that something is wrong with a field. It is a suspicion until the same query finds it in a replay.
type Fault struct {
	Guard bdd.Guard
	// Field is the one to blame. If that is absent, its holder is.
	Field *Field
	// Check names what is wrong, and About the name or the value that it is wrong for, if the field has several.
	Check, About  string
	Message, Help string
	// Remark follows the message in place of the settings that lead to the fault.
	Remark string
	// Cause, if set, is equal for the faults that one change mends. Those on one line always have one cause.
	Cause string
	// Other is the far end, which OtherIs describes. It may be nil.
	Other   *Field
	OtherIs string
	// IsExcess is set if the field must go. That is up to the user, if they have given it or the other one.
	IsExcess bool
	// NeedsNoBlank holds where the user need not fill an empty key, even if that would mend it.
	NeedsNoBlank bdd.Guard
	// IsOfItems is set if it is enough that a loop runs twice, whatever the items are.
	IsOfItems bool
	// IsLenient is set if some clusters or some ways to install take it.
	IsLenient bool
	// Among lists the other kinds that have a say.
	Among []string
	// NeedsAll is set if all files have.
	NeedsAll bool
}

// Base lets a query return a type that embeds the fault.
func (f *Fault) Base() *Fault { return f }

// Shows reports whether a fault of a replay is a form of one that was found for all inputs.
func (f *Fault) Shows(suspected *Fault) bool {
	ours, theirs := f.Field.Doc, suspected.Field.Doc
	return f.Guard == bdd.True && f.Check == suspected.Check && yamltree.Matches(suspected.About, f.About) &&
		ours.Kind == theirs.Kind && ours.File.Entry.Name == theirs.File.Entry.Name && f.Field.Path() == suspected.Field.Path()
}

// Cause returns one that is equal only within the document's file.
func (d *Document) Cause(what string) string { return d.File.Entry.Name + " " + what }
