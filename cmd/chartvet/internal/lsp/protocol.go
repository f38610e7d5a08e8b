package lsp

import "encoding/json"

// The parts of LSP 3.17 that the server uses.

const (
	codeNotInitialized  = -32002
	codeCancelled       = -32800
	codeContentModified = -32801

	severityError       = 1
	severityWarning     = 2
	severityInformation = 3
	severityHint        = 4

	tagUnnecessary = 1
	tagDeprecated  = 2

	completionFunction = 3
	completionField    = 5
	completionVariable = 6
	completionKeyword  = 14

	syncIncremental = 2
	messageError    = 1
)

// An object is a message that is written once and never read.
type object = map[string]any

type position struct {
	Line      uint32 `json:"line"`
	Character uint32 `json:"character"` // in UTF-16 units
}

func (p position) before(q position) bool {
	return p.Line < q.Line || p.Line == q.Line && p.Character < q.Character
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

// touches counts the ends in, since a cursor just behind a word is on it.
func (r textRange) touches(other textRange) bool {
	return !r.End.before(other.Start) && !other.End.before(r.Start)
}

type location struct {
	URI   string    `json:"uri"`
	Range textRange `json:"range"`
}

type initializeParams struct {
	ProcessID    int             `json:"processId"`
	Capabilities capabilities    `json:"capabilities"`
	Settings     json.RawMessage `json:"initializationOptions"`
}

type capabilities struct {
	Workspace struct {
		WorkspaceEdit         struct{ DocumentChanges bool }
		DidChangeWatchedFiles struct{ DynamicRegistration bool }
		InlayHint             struct{ RefreshSupport bool }
	}
	TextDocument struct {
		Hover              struct{ ContentFormat []string }
		CodeAction         struct{ CodeActionLiteralSupport *struct{} }
		PublishDiagnostics struct {
			RelatedInformation, VersionSupport bool
			TagSupport                         struct{ ValueSet []int }
		}
	}
}

// documentParams joins the parameters of all textDocument/ methods.
type documentParams struct {
	TextDocument struct {
		URI, Text string
		Version   int
	}
	ContentChanges []contentChange
	Position       position
	Range          textRange
	Context        struct {
		Only               []string
		IncludeDeclaration bool
	}
}

type contentChange struct {
	Range *textRange // nil for the whole text
	Text  string
}

type diagnostic struct {
	Range    textRange            `json:"range"`
	Severity int                  `json:"severity"`
	Code     string               `json:"code,omitempty"`
	Source   string               `json:"source"`
	Message  string               `json:"message"`
	Tags     []int                `json:"tags,omitempty"`
	Related  []relatedInformation `json:"relatedInformation,omitempty"`
}

type relatedInformation struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type publishParams struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type markupContent struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type hover struct {
	Contents markupContent `json:"contents"`
	Range    textRange     `json:"range"`
}

type completionItem struct {
	Label    string   `json:"label"`
	Kind     int      `json:"kind"`
	Detail   string   `json:"detail,omitempty"` // plain text
	TextEdit textEdit `json:"textEdit"`
}

type inlayHint struct {
	Position    position `json:"position"`
	Label       string   `json:"label"`
	PaddingLeft bool     `json:"paddingLeft"`
}

type codeAction struct {
	Title       string        `json:"title"`
	Kind        string        `json:"kind"`
	Diagnostics []diagnostic  `json:"diagnostics"`
	Edit        workspaceEdit `json:"edit"`
}

type workspaceEdit struct {
	Changes         map[string][]textEdit `json:"changes,omitempty"`
	DocumentChanges []documentEdit        `json:"documentChanges,omitempty"`
}

type documentEdit struct {
	TextDocument versionedDocument `json:"textDocument"`
	Edits        []textEdit        `json:"edits"`
}

type versionedDocument struct {
	URI     string `json:"uri"`
	Version *int   `json:"version"` // null for a file that is not open
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}
