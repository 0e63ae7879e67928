//go:build !linux && !darwin

package process

import "errors"

func listHost() ([]Process, error) { return nil, errors.ErrUnsupported }

func environOf(int) []byte { return nil }

func workingFolder(int) string { return "" }
