//go:build integration

package apiserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// ErrNotServed is the error for an object whose apiVersion and kind the server lacks.
var ErrNotServed = errors.New("the kind is not served")

// An Answer is what the server makes of an object.
type Answer struct {
	Refusal string               // the server's message; empty if it takes the object
	Causes  []metav1.StatusCause // of a refusal by validation
	Object  Object               // with its defaults, unless it is refused
}

// Refused reports whether the server turns the object down.
func (a Answer) Refused() bool { return a.Refusal != "" }

const (
	dryRun  = "dryRun=All&"
	lenient = "fieldValidation=Ignore"
	manager = "fieldManager=test&force=true"
)

// TryCreate creates an object in a dry run. Unknown fields are dropped, as they are for Helm 3.
func (s *Server) TryCreate(o Object) (Answer, error) {
	return s.ask(http.MethodPost, o, dryRun+lenient)
}

// TryApply applies an object on the server's side, as Helm 4 does, in a dry run. If it exists, that is an update.
func (s *Server) TryApply(o Object) (Answer, error) {
	return s.ask(http.MethodPatch, o, dryRun+manager)
}

// Create stores an object.
func (s *Server) Create(o Object) (Answer, error) { return s.ask(http.MethodPost, o, lenient) }

// Apply stores an object as Helm 4 installs it, so that a later TryApply also takes away the fields that it lacks.
func (s *Server) Apply(o Object) (Answer, error) { return s.ask(http.MethodPatch, o, manager) }

// Bind marks a stored claim as bound, which a controller would do.
func (s *Server) Bind(t testing.TB, claim Object) {
	t.Helper()
	body, err := json.Marshal(claim.with(Path{"status"}, map[string]any{"phase": "Bound", "capacity": Path{"spec", "resources", "requests"}.In(claim)}))
	must(t, err)
	path := fmt.Sprintf("/api/v1/namespaces/%s/persistentvolumeclaims/%s/status", claim.text("metadata", "namespace"), claim.text("metadata", "name"))
	code, reply, err := s.send(http.MethodPut, path, body)
	if must(t, err); code != http.StatusOK {
		t.Fatalf("status %d: %s", code, reply)
	}
}

// Delete removes an object. With no controllers, one that has a finalizer stays, as a PersistentVolumeClaim does.
func (s *Server) Delete(o Object) error {
	answer, err := s.ask(http.MethodDelete, o, "gracePeriodSeconds=0&propagationPolicy=Background")
	if answer.Refused() {
		return errors.New(answer.Refusal)
	}
	return err
}

// Install creates a CustomResourceDefinition and waits until its kind is served.
func (s *Server) Install(t testing.TB, definition Object) {
	t.Helper()
	answer, err := s.Create(definition)
	if must(t, err); answer.Refused() {
		t.Fatal(answer.Refusal)
	}
	spec := answer.Object["spec"].(map[string]any)
	for _, version := range spec["versions"].([]any) {
		if version := version.(map[string]any); version["served"] == true {
			defined := kube.Type{APIVersion: fmt.Sprint(spec["group"], "/", version["name"]), Kind: answer.Object.text("spec", "names", "kind")}
			must(t, wait.PollUntilContextTimeout(t.Context(), 50*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
				return s.Serves(defined), nil
			}))
		}
	}
}

// Serves reports whether the server has a kind.
func (s *Server) Serves(t kube.Type) bool {
	_, err := s.resourceOf(t)
	return err == nil
}

// IsNamespaced reports whether the server has a kind and keeps its objects in namespaces.
func (s *Server) IsNamespaced(t kube.Type) bool {
	resource, err := s.resourceOf(t)
	return err == nil && resource.Namespaced
}

func (s *Server) ask(method string, o Object, query string) (Answer, error) {
	resource, err := s.resourceOf(o.Type())
	if err != nil {
		return Answer{}, err
	}
	path := groupPath(o.Type())
	if resource.Namespaced {
		path += "/namespaces/" + url.PathEscape(cmp.Or(o.text("metadata", "namespace"), "default"))
	}
	if path += "/" + resource.Name; method != http.MethodPost {
		path += "/" + url.PathEscape(o.text("metadata", "name"))
	}
	var body []byte
	if method != http.MethodDelete {
		if body, err = json.Marshal(o); err != nil {
			return Answer{}, err
		}
	}
	code, reply, err := s.send(method, path+"?"+query, body)
	if err != nil {
		return Answer{}, err
	}
	return answerOf(code, reply)
}

func answerOf(code int, reply []byte) (Answer, error) {
	var answer Answer
	switch code {
	case http.StatusOK, http.StatusCreated, http.StatusAccepted:
		return answer, json.Unmarshal(reply, &answer.Object)
	case http.StatusUnauthorized, http.StatusTooManyRequests, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return answer, fmt.Errorf("status %d: %s", code, reply)
	}
	// Even status 500 is a refusal: apply gives it to an object that does not fit its schema.
	var status metav1.Status
	if json.Unmarshal(reply, &status) != nil || status.Message == "" {
		status.Message = fmt.Sprintf("status %d: %s", code, reply)
	}
	if answer.Refusal = status.Message; status.Details != nil {
		answer.Causes = status.Details.Causes
	}
	return answer, nil
}

func (s *Server) resourceOf(t kube.Type) (metav1.APIResource, error) {
	if known, ok := s.resources.Load(t); ok {
		return known.(metav1.APIResource), nil
	}
	code, reply, err := s.send(http.MethodGet, groupPath(t), nil)
	var list metav1.APIResourceList
	if err == nil && code == http.StatusOK {
		err = json.Unmarshal(reply, &list)
	}
	for _, resource := range list.APIResources {
		if resource.Kind == t.Kind && !strings.Contains(resource.Name, "/") {
			s.resources.Store(t, resource)
			return resource, nil
		}
	}
	return metav1.APIResource{}, cmp.Or(err, fmt.Errorf("%s %s: %w", t.APIVersion, t.Kind, ErrNotServed))
}

func groupPath(t kube.Type) string {
	if t.APIVersion == "v1" {
		return "/api/v1"
	}
	return "/apis/" + t.APIVersion
}

func (s *Server) send(method, path string, body []byte) (code int, reply []byte, err error) {
	request, err := http.NewRequest(method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	if request.Header.Set("Content-Type", "application/json"); method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}
