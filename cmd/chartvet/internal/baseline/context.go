package baseline

import (
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/source"
)

// A context is short hashes of a finding's line and of the code around it, nearest first: "line-above-below".
// Stored baselines hold these, so another way to hash needs another format version.
type context string

const (
	reach     = 5 // lines on each side
	hashWidth = 3
)

type line struct {
	number int
	hash   string
}

func hashOf(text string) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(strings.Join(strings.Fields(text), ""))))[:hashWidth]
}

// readLines leaves out blank lines and comments. A file in an archive has no lines, so its findings are told apart by their own.
func readLines(file string) (lines []line) {
	data, _ := os.ReadFile(file)
	for i, text := range strings.Split(source.Decode(data), "\n") {
		if start := strings.TrimLeft(text, " \t\r{-"); start != "" && start[0] != '#' && !strings.HasPrefix(start, "/*") {
			lines = append(lines, line{i + 1, hashOf(text)})
		}
	}
	return lines
}

func contextOf(l analyzer.Location, lines []line) context {
	at, found := slices.BinarySearchFunc(lines, l.Line, func(x line, number int) int { return x.number - number })
	parts := []string{hashOf(l.Source), "-"}
	for _, above := range slices.Backward(lines[max(0, at-reach):at]) {
		parts = append(parts, above.hash)
	}
	parts = append(parts, "-")
	if found {
		at++
	}
	for _, below := range lines[at:min(at+reach, len(lines))] {
		parts = append(parts, below.hash)
	}
	return context(strings.Join(parts, ""))
}

// likeness is higher the more likely two contexts are of one place. A line counts for less the further away it is.
func (c context) likeness(other context) (score int) {
	c = c[:min(len(c), len("--")+hashWidth*(1+2*reach))] // a stored one may be of any length
	weights, theirs := []int{4 << reach, 1 << reach, 1 << reach}, strings.Split(string(other), "-")
	for side, ours := range strings.Split(string(c), "-") {
		if side >= min(len(weights), len(theirs)) {
			break
		}
		for i := 0; i+hashWidth <= len(ours); i += hashWidth {
			score += (weights[side] >> (i / hashWidth)) * presence(ours[i:i+hashWidth], i, theirs[side])
		}
	}
	return score
}

// presence is 2 if hashes has the hash at that offset, 1 if it has it elsewhere, and otherwise 0.
func presence(hash string, offset int, hashes string) (n int) {
	for i := 0; i+hashWidth <= len(hashes); i += hashWidth {
		if hashes[i:i+hashWidth] != hash {
			continue
		}
		if n = 1; i == offset {
			return 2
		}
	}
	return n
}
