// Package releases holds this code to what earlier releases stored and offered. Each has a folder in testdata, written
// by its own binary: see record_test.go.
package releases
