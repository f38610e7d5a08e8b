//go:build integration

// Package apiserver gives tests a real Kubernetes API server to ask, and valid objects with seeded changes to ask about.
// 'make integration' runs the tests below analyzer/ that have APIServer in their names.
package apiserver

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
)

// A Release is the environment variable that names a folder with kube-apiserver and etcd.
type Release string

// 'make integration' sets both.
const (
	Newest Release = "KUBE_BIN"
	Oldest Release = "KUBE_OLDEST_BIN"
)

// A Server listens on loopback, and has no nodes and no controllers. It is safe for concurrent use.
type Server struct {
	Minor int

	url       string
	client    *http.Client
	resources sync.Map // kube.Type -> metav1.APIResource
}

const startTimeout = 3 * time.Minute

// Start runs a server until the test ends.
func Start(t testing.TB, release Release) *Server {
	t.Helper()
	bin, dir := os.Getenv(string(release)), t.TempDir()
	if bin == "" {
		t.Fatalf("%s is not set; run .ci/install-tools and make integration", release)
	}
	program, ports, token := filepath.Join(bin, "kube-apiserver"), freePorts(t, 3), rand.Text()
	s := &Server{Minor: minorOf(t, program), url: "https://127.0.0.1:" + ports[0]}
	store, peer := "http://127.0.0.1:"+ports[1], "http://127.0.0.1:"+ports[2]
	launch(t, dir, filepath.Join(bin, "etcd"), "--data-dir=etcd", "--unsafe-no-fsync",
		"--listen-client-urls="+store, "--advertise-client-urls="+store,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	must(t, os.WriteFile(filepath.Join(dir, "users.csv"), []byte(token+",test,test,system:masters\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "signer.pem"), signingKey(t), 0o600))
	exited := launch(t, dir, program, append(s.flags(), "--etcd-servers="+store, "--secure-port="+ports[0])...)

	config := &rest.Config{Host: s.url, BearerToken: token, Timeout: time.Minute}
	config.CAFile = filepath.Join(dir, "apiserver.crt") // the server writes it as it starts
	must(t, wait.PollUntilContextTimeout(t.Context(), 200*time.Millisecond, startTimeout, false, func(context.Context) (bool, error) {
		select {
		case <-exited:
			return false, fmt.Errorf("%s exited", program)
		default:
			return s.connect(config), nil
		}
	}))
	return s
}

func (s *Server) flags() []string {
	flags := []string{
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--cert-dir=.",
		"--token-auth-file=users.csv", "--service-account-key-file=signer.pem", "--service-account-signing-key-file=signer.pem",
		"--service-account-issuer=https://issuer.invalid", "--service-cluster-ip-range=10.96.0.0/16", "--allow-privileged",
	}
	// These plug-ins ask for other objects, which a test would have to create first.
	const noAdmission = "--disable-admission-plugins=NamespaceLifecycle,Priority,RuntimeClass,ServiceAccount"
	if s.Minor < 18 { // it would also serve plain HTTP, and drop these fields before validating them
		return append(flags, noAdmission, "--insecure-port=0",
			"--feature-gates=EvenPodsSpread=true,NonPreemptingPriority=true,ProcMountType=true,StartupProbe=true")
	}
	return append(flags, noAdmission+",PodSecurity", "--enable-priority-and-fairness=false")
}

// connect reports whether the server is ready.
func (s *Server) connect(config *rest.Config) bool {
	var err error
	if s.client, err = rest.HTTPClientFor(config); err != nil {
		return false
	}
	code, _, err := s.send(http.MethodGet, "/readyz", nil)
	return err == nil && code == http.StatusOK
}

// launch runs a program in a folder until the test ends, and closes the channel when it exits.
func launch(t testing.TB, dir, program string, args ...string) <-chan struct{} {
	t.Helper()
	log, err := os.Create(filepath.Join(dir, filepath.Base(program)+".log"))
	must(t, err)
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	must(t, cmd.Start())
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it either is killed or has logged why it stopped
		close(exited)
	}()
	t.Cleanup(func() {
		select {
		case <-exited:
			text, _ := os.ReadFile(log.Name())
			t.Errorf("%s stopped early:\n%s", program, text[max(0, len(text)-2000):])
		default:
			_ = cmd.Process.Kill()
			<-exited
		}
		log.Close()
	})
	return exited
}

func minorOf(t testing.TB, program string) int {
	t.Helper()
	out, err := exec.Command(program, "--version").Output()
	must(t, err)
	match := regexp.MustCompile(`v1\.(\d+)`).FindSubmatch(out)
	if match == nil {
		t.Fatalf("%s has the version %q", program, out)
	}
	minor, err := strconv.Atoi(string(match[1]))
	must(t, err)
	return minor
}

// freePorts holds each port until it has all, so that they differ.
func freePorts(t testing.TB, count int) []string {
	t.Helper()
	ports := make([]string, count)
	for i := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer listener.Close()
		ports[i] = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

func signingKey(t testing.TB) []byte {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
