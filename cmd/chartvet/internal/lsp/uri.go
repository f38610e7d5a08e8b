package lsp

import (
	"net/url"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

// pathOf returns the one name of a file however its URI is spelt: absolute, with forward slashes.
func pathOf(uri string) (name string, ok bool) {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || !strings.HasPrefix(u.Path, "/") {
		return "", false
	}
	switch name = path.Clean(u.Path); {
	case u.Host != "" && u.Host != "localhost":
		return "//" + u.Host + name, runtime.GOOS == "windows"
	case len(name) > 3 && name[2:4] == ":/":
		return strings.ToUpper(name[1:2]) + name[2:], true
	}
	return name, true
}

// uriOf is for files that the client has not named.
func uriOf(name string) string {
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(name, "/")}
	if share, ok := strings.CutPrefix(name, "//"); ok {
		u.Host, u.Path, _ = strings.Cut(share, "/")
	}
	return u.String()
}

// within reports whether name is dir or lies below it.
func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(dir, "/"))
	return ok && (rest == "" || rest[0] == '/')
}

// folderOf keeps a drive or a share whole, as path.Dir does not.
func folderOf(name string) string { return filepath.ToSlash(filepath.Dir(name)) }
