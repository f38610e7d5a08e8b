// Package oracle holds no code, only the tests that hold the analyzer to Helm's own engine.
//
// With all inputs fixed, the interpreter must print what Helm prints and stop where Helm stops. That is tested on the
// rows in testdata/rows, on small charts and on generated ones. The generated charts have so few inputs that Helm can
// try them all, which tests the findings too. For a longer search, pass -rapid.checks=5000 -rapid.seed=0.
//
// The conformance tests run on the charts below the folder that the environment variable CHARTS names.
package oracle
