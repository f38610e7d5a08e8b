package lsp

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/internal/terminal"
)

// A page is the text of a hover. All that comes from a chart goes through code or block, where Markdown leaves it alone.
type page struct {
	markdown   bool
	paragraphs []string
}

func (c *client) newPage() *page {
	return &page{markdown: slices.Contains(c.TextDocument.Hover.ContentFormat, "markdown")}
}

func (p *page) add(paragraph string) { p.paragraphs = append(p.paragraphs, paragraph) }

func (p *page) list(items []string) { p.add("- " + strings.Join(items, "\n- ")) }

func (p *page) code(text string) string {
	if text = terminal.Safe(text); !p.markdown {
		return text
	}
	if text == "" || strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return fence(text, 1) + text + fence(text, 1)
}

func (p *page) block(language, text string) {
	const maxLines = 20
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], "…")
	}
	for i, line := range lines {
		lines[i] = terminal.Safe(strings.ReplaceAll(line, "\t", "    "))
	}
	if text = strings.Join(lines, "\n"); p.markdown {
		text = fence(text, 3) + language + "\n" + text + "\n" + fence(text, 3)
	}
	p.add(text)
}

// fence returns more backquotes than the text has in a row.
func fence(text string, least int) string {
	for strings.Contains(text, strings.Repeat("`", least)) {
		least++
	}
	return strings.Repeat("`", least)
}

func (p *page) content() markupContent {
	content := markupContent{"plaintext", strings.Join(p.paragraphs, "\n\n")}
	if p.markdown {
		content.Kind = "markdown"
	}
	return content
}
