//go:build !linux && !darwin

package process

import "errors"

func listHost() ([]Process, error) { return nil, errors.ErrUnsupported }

func hasMark(int) bool { return false }

func workingFolder(int) string { return "" }
