package bdd

// Notes keep one value for each guard of a Table, at first the zero one.
// The nodes of a guard are mostly made together, so pages of them need less memory traffic than a map.
type Notes[T any] struct{ pages []*[notesPerPage]T }

const notesPerPage = 256

// At returns the place of a guard's value, which never moves.
func (n *Notes[T]) At(g Guard) *T { return n.at(int(g)) }

// AtNode is At for what a guard shares with its negation. One Notes serves only one of the two.
func (n *Notes[T]) AtNode(g Guard) *T { return n.at(int(g >> 1)) }

func (n *Notes[T]) at(index int) *T {
	page := index / notesPerPage
	if missing := page + 1 - len(n.pages); missing > 0 {
		n.pages = append(n.pages, make([]*[notesPerPage]T, missing)...)
	}
	if n.pages[page] == nil {
		n.pages[page] = new([notesPerPage]T)
	}
	return &n.pages[page][index%notesPerPage]
}
